"""The frame of every page, and the pages that lead to the listings."""

import json
import random
from collections.abc import Iterable
from functools import cache
from html import escape
from typing import Any

from crawlsuite.demo.directory.people import Person

CITY_PATH = "/california/los-angeles/"

_CITIES = ("Long Beach", "Los Angeles", "Pasadena", "San Diego", "San Francisco")
_FOOTER = """<footer><ul class="list-inline">
<li><a href="https://www.facebook.com/model-directory">Facebook</a></li>
<li><a href="https://twitter.com/model-directory">Twitter</a></li>
<li><a href="https://www.linkedin.com/company/model-directory">LinkedIn</a></li></ul></footer>"""


def area_path(slug: str) -> str:
    return f"/{slug}{CITY_PATH}"


def area_name(slug: str) -> str:
    return slug.replace("-and-", " & ").replace("-", " ").title()


def frame(title: str, main: str, *, page_kb: int = 0, body_class: str = "en") -> str:
    """A whole page, brought up to `page_kb` with menus before and after its content."""
    half = max(0, page_kb - len(main) // 1000) // 2
    return f"""<!DOCTYPE html>
<html lang="en"><head><meta charset="utf-8"><title>{escape(title)}</title>
<link rel="icon" href="data:,"></head>
<body class="{body_class}" id="top"><header>{_menu("guides", half)}</header>
<main id="main-content">{main}</main>
<aside>{_menu("answers", half)}</aside>{_FOOTER}</body></html>"""


def state() -> str:
    links = [(f"/california/{name.lower().replace(' ', '-')}/", name) for name in _CITIES]
    return frame("California lawyers", f"<h1>Lawyers in California</h1>{_link_list(links)}")


def city_index(slugs: Iterable[str]) -> str:
    links = [(area_path(slug), area_name(slug)) for slug in slugs]
    look_alikes = [(area_path("california"), "California"), (area_path("search"), "Search")]
    return frame(
        "Los Angeles, CA lawyers",
        f"""<h1>Lawyers in Los Angeles, California</h1>{_link_list(look_alikes)}
<div class="tab-pane fade" id="browse-popular-pas">{_link_list(links[:5])}</div>
<div class="tab-pane fade show active" id="browse-all-pas">
<h2 id="label-secondary-browse-all-pas">All practice areas in Los Angeles, California</h2>
{_link_list(links)}</div>""",
    )


def json_ld(data: object) -> str:
    text = json.dumps(data, separators=(",", ":")).replace("/", "\\/")
    return f'<script type="application/ld+json">{text}</script>'


def firm_data(who: Person, kind: str) -> dict[str, Any]:
    return {
        "@context": "https://schema.org",
        "@type": kind,
        "@id": who.firm_path,
        "name": who.firm,
        "legalName": who.firm,
        "telephone": who.phone,
        "priceRange": "On request",
        "address": {
            "@type": "PostalAddress",
            "addressCountry": {"@type": "Country", "name": "US"},
            "streetAddress": who.street,
            "addressLocality": "Los Angeles",
            "addressRegion": "CA",
            "postalCode": who.zip_code,
        },
        "location": {
            "@type": "Place",
            "url": who.firm_path,
            "geo": {
                "@type": "GeoCoordinates",
                "latitude": who.latitude,
                "longitude": who.longitude,
            },
        },
    }


def _link_list(links: Iterable[tuple[str, str]]) -> str:
    items = "".join(f'<li><a href="{path}">{escape(text)}</a></li>' for path, text in links)
    return f'<ul class="reversed-link-list list-unstyled">{items}</ul>'


@cache
def _menu(section: str, kilobytes: int) -> str:
    """Filler with a real page's density: an element to 160 bytes, and a ninth when gzipped."""
    rng = random.Random(section)
    words = [
        "court",
        "claim",
        "trial",
        "counsel",
        "estate",
        "appeal",
        "notice",
        "lease",
        "injury",
        "filing",
        "custody",
    ]
    entries = [
        f'<li class="nav-item d-flex align-items-center border-bottom py-2 px-lg-4">'
        f'<a class="nav-link single-link paragraph-small text-secondary" data-section="{section}" '
        f'href="/{section}/{rng.getrandbits(96):x}.html" data-placement="navigation-menu">'
        f"{' '.join(rng.choices(words, k=12)).capitalize()}</a></li>\n"
        for _ in range(kilobytes * 1000 // 325)
    ]
    return f'<ul class="nav">{"".join(entries)}</ul>'
