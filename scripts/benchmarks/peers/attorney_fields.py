"""What the directory's peers read from a page, with parsel: cards and JSON-LD."""

import json
import re
from collections.abc import Iterator
from typing import Any

from parsel import Selector

CITY_PATH = "/california/los-angeles/"
_AREA = re.compile(rf"/(?!california/|search/)[\w-]+{CITY_PATH}")
_UUID = re.compile(r"([0-9a-f-]{36})\.html")


def area_paths(page: Selector) -> list[str]:
    return list(dict.fromkeys(filter(_AREA.fullmatch, page.css("a::attr(href)").getall())))


def later_pages(page: Selector, url: str) -> list[str]:
    count = page.css("#page_results_updated::text").re_first(r'"totalNumberOfPages":\s*(\d+)', "1")
    return [f"{url}?page={number}" for number in range(2, int(count) + 1)]


def new_attorneys(page: Selector, seen: set[str]) -> Iterator[dict[str, Any]]:
    """The people not yet in `seen`, who are added to it. Others' cards are not read further."""
    data = {
        _uuid(entry["url"]): entry
        for script in page.css('script[type="application/ld+json"]::text').getall()
        if isinstance(entries := json.loads(script), list)
        for entry in entries
        if entry["@type"] == "Person"
    }
    for card in page.css("div.serp-container"):
        url = card.css("h2.full-name a::attr(href)").get("").partition("?")[0]
        if (uuid := _uuid(url)) not in seen:
            seen.add(uuid)
            yield {"uuid": uuid, "profile_url": url} | _card(card) | _structured(data.get(uuid))


def _uuid(url: str) -> str:
    return str(_UUID.findall(url)[0])


def _card(card: Selector) -> dict[str, Any]:
    firm = card.css("a.single-link::text, span.fw-bold.text-secondary::text").get("")
    selection = card.css("span.selected_to::text, i.icon-ribbon::attr(aria-label)")
    return {
        "name": card.css("h2.full-name a::text").get(),
        "firm_name": firm.strip("| \n"),
        "selection_type": selection.re_first("Super Lawyers|Rising Stars"),
        "description": card.css("p.ts_tagline::text").get("").strip(),
        "phone": card.css("a.directory_phone::attr(href)").get("").removeprefix("tel:"),
        "firm_website_url": card.css("a.directory_website::attr(href)").get(),
    }


def _structured(entry: dict[str, Any] | None) -> dict[str, Any]:
    if not entry:
        return {}
    firm = entry["worksFor"]
    address, geo = firm["address"], firm["location"]["geo"]
    return {
        "selection_type": entry["award"].removeprefix("Selected to "),
        "education": entry["alumniOf"]["alumniOf"]["name"],
        "phone": firm["telephone"],
        "street": address["streetAddress"],
        "city": address["addressLocality"],
        "state": address["addressRegion"],
        "zip_code": address["postalCode"],
        "country": address["addressCountry"]["name"],
        "geo_coordinates": f"{geo['latitude']},{geo['longitude']}",
    }
