"""One page of a practice area's results."""

import json
from dataclasses import dataclass
from html import escape
from itertools import groupby
from typing import Any

from crawlsuite.demo.directory.pages import area_name, area_path, firm_data, frame, json_ld
from crawlsuite.demo.directory.people import Person, person, tier

_TOP_SPOTS = 5


@dataclass(frozen=True)
class Listing:
    slug: str
    number: int
    page_count: int
    total: int
    results: list[str]
    sponsored: list[str]


def render(page: Listing, *, shows_counts: bool, page_kb: int) -> str:
    area = area_name(page.slug)
    groups = [
        ("topspots_wrapper", "top_spot", page.sponsored[:_TOP_SPOTS]),
        ("spotlights_wrapper", "spot_light", page.sponsored[_TOP_SPOTS:]),
        *((f"{kind}_results", kind, list(uuids)) for kind, uuids in groupby(page.results, tier)),
    ]
    title = f"Top Rated {area} Lawyers in Los Angeles, CA"
    about = {"@context": "https://schema.org", "@type": "SearchResultsPage", "name": title}
    parts = [f"<h1>{escape(title)}</h1>"]
    for name, kind, uuids in groups:
        cards = "".join(_card(person(uuid), kind, escape(area)) for uuid in uuids)
        parts.append(f'<div id="{name}" class="serp-wrapper">{cards}</div>')
    parts += [
        _pager(page, shows_counts),
        _totals(page) if shows_counts else "",
        json_ld({"@context": "https://schema.org", "@type": "BreadcrumbList"}),
        json_ld([about, *(_person_data(person(uuid)) for uuid in page.results)]),
    ]
    return frame(title, "\n".join(parts), page_kb=page_kb)


def _card(who: Person, kind: str, area: str) -> str:
    name, firm = escape(who.name), escape(who.firm)
    is_ad = kind in ("top_spot", "spot_light")
    href = f"{who.path}?adSubId={int(who.uuid[:5], 16)}" if is_ad else who.path
    link = f'class="directory_profile" href="{href}" aria-label="View profile of {name}"'
    opening = f'<div class="card mobile-bottom-border serp-container {kind} lawyer">'
    heading = f'<h2 class="full-name fw-bold mb-0 text-lg-start"><a {link}>{name}</a></h2>'
    selected = f'<span class="selected_to"><i class="icon-ribbon"></i>{who.selection}</span>'
    if kind == "basic":
        return f"""{opening}<div class="row d-flex g-0"><div class="col-12 py-4 px-4">{heading}
<span class="fw-bold text-secondary">{firm} | <span class="city">Los Angeles, CA</span></span>
{selected}<a {link}><i class="icon-person me-2"></i>View profile</a></div></div></div>"""
    ribbon, firm_link = "", f'directory_profile" href="{who.firm_path}"'
    if is_ad:
        ribbon = f'<i class="icon-ribbon" aria-label="Sponsored {who.selection} selectee"></i>'
        firm_link = f'directory_website" rel="sponsored" href="{who.website}?adSubId=1"'
    return f"""{opening}<div class="row d-flex g-0">
<div class="col-lg-3"><div class="h-100 py-4 px-4 text-center"><div class="row"><div class="col-6">
<a {link}><img class="w-100 rounded-3 h-auto" alt="{name}"></a></div></div>
<span class="top_lawyer_pa paragraph-xsmall d-block">{ribbon}Top rated {area} lawyer</span>
</div></div><div class="col-lg-9"><div class="py-4 px-4 h-100">{heading}
<a class="single-link d-block text-secondary {firm_link}>
{firm}<i class="icon-link ms-2"></i></a>
<a class="directory_phone fw-bold btn" href="tel:+1{who.phone.replace("-", "")}"
title="Call {name}"><i class="icon-phone me-2"></i>{who.phone}</a><hr class="d-none d-lg-block">
<span class="city fw-medium text-secondary d-block">Los Angeles, CA</span>
{selected if kind == "eoap" else ""}
<p class="ts_tagline mt-3">Advising Angelenos since {who.licensed}.</p><div class="clear"></div>
<div class="row gx-6 contact-btns"><div class="col-6">
<a class="directory_contact" href="/contact/lawyer/{who.uuid}.html" aria-label="Contact {name}">
<i class="icon-envelope me-2"></i>Contact me</a></div>
<div class="col-6"><a {link}><i class="icon-person me-2"></i>View profile</a></div>
</div></div></div></div></div>"""


def _person_data(who: Person) -> dict[str, Any]:
    school = {"@type": "CollegeOrUniversity", "name": who.school}
    return {
        "@context": "https://schema.org",
        "@type": "Person",
        "name": who.name,
        "jobTitle": "Attorney at Law",
        "url": who.path,
        "alumniOf": {"@type": "OrganizationRole", "alumniOf": school},
        "award": f"Selected to {who.selection}",
        "image": {"@type": "ImageObject", "url": f"/portraits/{who.uuid}.png"},
        "worksFor": firm_data(who, "LocalBusiness"),
    }


def _pager(page: Listing, numbered: bool) -> str:
    href = f"{area_path(page.slug)}?page="
    nearby = {1, *range(page.number - 3, page.number + 4), page.page_count} if numbered else set()
    items = [
        f'<span class="page-link">{n}</span>'
        if n == page.number
        else f'<a class="page-link" href="{href}{n}" aria-label="Go to page {n}">{n}</a>'
        for n in sorted(nearby)
        if 1 <= n <= page.page_count
    ]
    if page.number < page.page_count:
        items.append(f'<a rel="next" class="page-link" href="{href}{page.number + 1}">Next</a>')
    cells = "".join(f'<li class="page-item d-flex">{item}</li>' for item in items)
    return f'<ul class="pagination justify-content-center mb-0">{cells}</ul>'


def _totals(page: Listing) -> str:
    totals = {
        "pageNumber": page.number,
        "totalNumberOfPages": page.page_count,
        "totalResults": page.total + len(page.sponsored),
        "totalResultsNoAds": page.total,
        "totalResultsOnPage": len(page.results) + len(page.sponsored),
        "totalResultsOnPageNoAds": len(page.results),
    }
    return f"""<script id="page_results_updated">
var FLDataLayer = window.FLDataLayer || {{}};
FLDataLayer.pageResults = {json.dumps(totals, separators=(",", ": "))}
</script>"""
