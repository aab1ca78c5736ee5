"""The text of a PDF."""

from typing import NamedTuple

from crawlsuite.articles.reading.markdown import tidy
from crawlsuite.extract.markup import clean

_LINE_END_HYPHEN = "\ufffe"  # How PDFium marks a word that it joined across lines.


class Pdf(NamedTuple):
    text: str | None = None
    title: str | None = None
    author: str | None = None
    problem: str | None = None


def read_pdf(body: bytes) -> Pdf:
    import pypdfium2 as pdfium  # type: ignore[import-untyped]

    try:
        with pdfium.PdfDocument(body) as document:
            title, author = (clean(document.get_metadata_value(key)) for key in ("Title", "Author"))
            pages = []
            for page in document:
                pages.append(page.get_textpage().get_text_range())
                page.close()
    except pdfium.PdfiumError as error:
        locked = error.err_code in (pdfium.raw.FPDF_ERR_PASSWORD, pdfium.raw.FPDF_ERR_SECURITY)
        return Pdf(problem="an encrypted PDF" if locked else "a broken PDF")
    text = tidy("\n\n".join(pages).replace(_LINE_END_HYPHEN, ""))
    return Pdf(text, title, author, None if text else "a PDF without text, perhaps a scan")
