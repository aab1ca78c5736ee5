"""People in a page's JSON-LD, as schema.org describes them on any site."""

import json
from collections.abc import Callable, Iterable, Iterator
from typing import Any

from crawlsuite.directory.merging import is_same_name
from crawlsuite.extract.json_values import Thing, linked_things, objects, several
from crawlsuite.extract.markup import clean
from crawlsuite.extract.urls import is_web_url, page_url, site_of
from crawlsuite.items import Attorney

_TYPE = "application/ld+json"
_NETWORKS = {
    "linkedin_url": (".linkedin.com",),
    "facebook_url": (".facebook.com",),
    "twitter_url": (".twitter.com", ".x.com"),
    "findlaw_url": (".findlaw.com",),
}


def things_in(html: str) -> Iterator[Thing]:
    """A broken script gives none."""
    end = 0
    while (found := html.find(_TYPE, end)) >= 0:
        start = html.find(">", found) + 1
        if html.find("<", found, start) >= 0:  # The words stood in text, and in no tag.
            end = found + len(_TYPE)
            continue
        if not start or (end := html.find("</script", start)) < 0:
            return
        try:
            yield from linked_things([json.loads(html[start:end], strict=False)])
        except (ValueError, RecursionError):
            continue


def of_type(kind: str, things: Iterable[Thing]) -> list[Thing]:
    return [thing for thing in things if kind in several(thing.get("@type"))]


def read_person(person: Thing, uuid: str) -> Attorney:
    """Who somebody is and where they work, which is all that a listing says."""
    firm = _part(person, "worksFor")
    address = _part(firm, "address") or _part(person, "address")
    geo = _part(firm, "geo") or _part(_part(firm, "location"), "geo")
    latitude, longitude = text(geo.get("latitude")), text(geo.get("longitude"))
    school = text(_part(person, "alumniOf").get("alumniOf")) or text(person.get("alumniOf"))
    website = text(firm.get("url"))
    return Attorney(
        uuid=uuid,
        name=text(person.get("name")),
        firm_name=text(person.get("worksFor")),
        selection_type=text(person.get("award")),
        street=text(address.get("streetAddress")),
        city=text(address.get("addressLocality")),
        state=text(address.get("addressRegion")),
        zip_code=text(address.get("postalCode")),
        country=text(address.get("addressCountry")),
        geo_coordinates=f"{latitude},{longitude}" if latitude and longitude else None,
        phone=text(person.get("telephone")) or text(firm.get("telephone")),
        firm_website_url=page_url(website) if website and is_web_url(website) else None,
        education=[school] if school else [],
    )


def read_profile(
    html: str, listed: Attorney, uuid_at: Callable[[str], str | None]
) -> Attorney | None:
    """All that a page says of the listed person, if it is about them alone."""
    things = list(things_in(html))
    page = next(iter(of_type("ProfilePage", things)), {})
    people = of_type("Person", objects(page.get("mainEntity")) or things)
    if len(people) != 1 or of_type("SearchResultsPage", things):
        return None
    [person] = people
    found = read_person(person, listed.uuid)
    keys = ("@id", "url", "sameAs")
    links = [link for thing in (page, person) for key in keys for link in _texts(thing.get(key))]
    named = set(filter(None, map(uuid_at, links)))
    if not (listed.uuid in named if named else is_same_name(found.name, listed.name)):
        return None
    about = person.get("description")
    paragraphs = map(clean, about.splitlines() if isinstance(about, str) else ())
    found.about = "\n\n".join(filter(None, paragraphs)) or None
    found.email = (text(person.get("email")) or "").removeprefix("mailto:") or None
    found.practice_areas = _texts(person.get("knowsAbout"))
    found.languages = _texts(person.get("knowsLanguage"))
    add_networks(found, filter(is_web_url, _texts(person.get("sameAs"))))
    return found


def add_networks(person: Attorney, links: Iterable[str]) -> None:
    """File each link under its network. The person's own page outranks the firm's."""
    ranked = sorted(links, key=lambda link: "/company/" in link)
    for field, sites in _NETWORKS.items():
        if link := next((one for one in ranked if f".{site_of(one)}".endswith(sites)), None):
            setattr(person, field, page_url(link))


def text(value: Any) -> str | None:
    """A value as text: the first of a list, and a thing's name."""
    if type(value) is str:
        return clean(value)
    if isinstance(value, list):
        value = value[0] if value else None
    if isinstance(value, dict):
        value = value.get("name")
    return clean(str(value)) if isinstance(value, str | int | float) else None


def _texts(value: Any) -> list[str]:
    return list(dict.fromkeys(filter(None, map(text, several(value)))))


def _part(thing: Thing, key: str) -> Thing:
    value = thing.get(key)
    if isinstance(value, list):
        value = value[0] if value else None
    return value if isinstance(value, dict) else {}
