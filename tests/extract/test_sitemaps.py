import gzip
import random

import pytest

from crawlsuite.extract import sitemaps
from crawlsuite.extract.sitemaps import Sitemap, read_sitemap

HOME = "https://shop.example"
URL = f"{HOME}/maps/sitemap.xml"
A, B = PAGES = [f"{HOME}/a?from=1&to=2&copy=3", f"{HOME}/чай"]
ESCAPED = A.replace("&", "&amp;")
PLAIN = f"<urlset><url><loc>{ESCAPED}</loc></url><url><loc>\n {B} </loc></url></urlset>"
FORMS = {
    "plain": PLAIN,
    "declared": f'\n <?xml version="1.0"?><?xml-stylesheet a="b"?><!-- x -->{PLAIN}<!-- y -->',
    "after a warning": f'<b>Warning</b>: headers sent\n<?xml version="1.0"?>{PLAIN}',
    "unescaped": PLAIN.replace("&amp;", "&"),
    "cdata": PLAIN.replace(ESCAPED, f"<![CDATA[{A}]]>"),
    "relative": PLAIN.replace(HOME, ""),
    "namespaces": f"""<s:urlset xmlns:s="urn:s" xmlns:image="urn:i"><s:url>
        <image:image><image:loc>{HOME}/a.jpg</image:loc></image:image><s:loc>{ESCAPED}</s:loc>
        </s:url><s:url><xhtml:link href="{HOME}/de"/><s:loc>{B}</s:loc></s:url></s:urlset>""",
    "text": f"{A}\r\n\r\n{B}\r\n",
    "rss": f"""<rss><channel><link>{HOME}</link><item><link>{ESCAPED}</link></item>
        <item><link>{B}</link></item></channel></rss>""",
    "atom": f"""<feed xmlns="http://www.w3.org/2005/Atom"><link href="{HOME}"/>
        <entry><link rel="edit" href="/edit"/><link href="{ESCAPED}"/></entry>
        <entry><link rel="alternate" href="{B}"/></entry></feed>""",
}


@pytest.mark.parametrize("pack", [bytes, gzip.compress])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("form", FORMS)
def test_every_form(form, encoding, pack):
    assert read_sitemap(pack(FORMS[form].encode(encoding)), URL) == Sitemap([], PAGES)


def test_a_declared_encoding():
    body = f'<?xml version="1.0" encoding="windows-1251"?>{PLAIN}'.encode("cp1251")
    assert read_sitemap(body, URL).pages == PAGES


def test_an_index():
    index = PLAIN.replace("urlset", "sitemapindex").replace("url>", "sitemap>")
    assert read_sitemap(index.encode(), URL) == Sitemap(PAGES, [])


@pytest.mark.parametrize("body", [b"<urlset/>", b"<urlset></urlset>"])
def test_an_empty_one_is_whole(body):
    assert read_sitemap(body, URL) == Sitemap([], [])


@pytest.mark.parametrize(
    "body", ["", "Not found", "{}", f"<!DOCTYPE html><html><p>\n{A}\n</html>", "/* A script */"]
)
def test_other_bodies_are_none(body):
    assert read_sitemap(body.encode(), URL) is None


@pytest.mark.parametrize("form", FORMS)
def test_one_that_is_cut_says_so_and_lists_no_half_address(form):
    body = FORMS[form].removesuffix("<!-- y -->").encode()
    packed = gzip.compress(body, compresslevel=0)
    cuts = [packed[:end] for end in range(2, len(packed))]
    cuts += [body[:end] for end in range(len(body))] if form != "text" else []
    for cut in cuts:
        if sitemap := read_sitemap(cut, URL):
            assert sitemap.is_cut_short
            assert sitemap.pages == PAGES[: len(sitemap.pages)]
        else:
            assert HOME.encode() not in cut


@pytest.mark.parametrize("pack", [bytes, gzip.compress])
def test_one_over_the_limit_is_cut_short(monkeypatch, pack):
    monkeypatch.setattr(sitemaps, "MAX_BYTES", len(A) + 10)
    assert read_sitemap(pack(f"{A}\n{A}2".encode()), URL) == Sitemap([], [A], is_cut_short=True)


def test_entities_are_not_expanded():
    body = f'<!DOCTYPE urlset [<!ENTITY e "x">]><urlset><url><loc>{HOME}/&e;</loc></url></urlset>'
    assert read_sitemap(body.encode(), URL).pages == [f"{HOME}/&e;"]


def test_damage_gives_only_web_addresses():
    chance = random.Random(0)
    for _ in range(2000):
        body = bytearray(chance.choice(list(FORMS.values())).encode())
        for _ in range(3):
            body[chance.randrange(len(body))] = chance.choice(b"<>&[]/:\0\xff\n ")
        sitemap = read_sitemap(bytes(body), URL) or Sitemap([], [])
        assert all(url.startswith("http") for url in sitemap.pages)
