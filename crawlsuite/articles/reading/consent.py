"""A request for consent that stands before a page's text, with no markup to give it away."""

import re

import numpy as np

from crawlsuite.articles.reading.arrays import Array, Page
from crawlsuite.articles.reading.notices import Notice, find_notice

_SUBJECT = r"cookie|consent|privac|куки|соглас|datenschutz|einwillig|confidentialit|隐私|同意"
_ABOUT_CONSENT = re.compile(_SUBJECT, re.I)
_REQUEST = re.compile(
    rf"{_SUBJECT}|accept|reject|partner|preferences|personali[sz]|zustimm|akzept|acept|接受", re.I
)
_TO_THE_READER = re.compile(
    r"\b(your?|we|our|вы|ваш\w*|мы|sie|ihre?\w?|wir|vous|vos|votre|nous|tus?|usted)\b|您|我们", re.I
)


def opening_consent(page: Page, kept: Array) -> Array:
    """The blocks that ask for consent before the first `kept` paragraph that does not."""
    found = np.zeros(len(kept), bool)
    begun = False
    for index, block in enumerate(page.layout.blocks):
        is_label = not page.prose[index]
        if _REQUEST.search(block.text):
            goes_on = begun and (is_label or bool(_TO_THE_READER.search(block.text)))
            found[index] = goes_on or find_notice(block.text) is Notice.COOKIES
        if found[index]:
            begun = True
        elif kept[index] and not is_label:
            break
    # A cookie policy opens in the same words.
    return found & (not _ABOUT_CONSENT.search(page.title))
