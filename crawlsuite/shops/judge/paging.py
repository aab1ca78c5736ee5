"""Whether each listing's pages add up: to its stated count, with no repeat and no hole."""

from collections import Counter
from collections.abc import Collection

from crawlsuite.shops.discovery.addresses import FIRST, Place
from crawlsuite.shops.judge.ruling import Ruling
from crawlsuite.shops.survey import SITEMAP, Finding, Listing, ListingPage, Survey

Pages = dict[Place, ListingPage]

_SHIFTS = "a listing's order shifts from page to page"
_ENDS_EARLY = "a page that a listing's pager names shows nothing"
_NEEDS_SCRIPT = "a listing loads more products by a script"
_SHORTEST_PAGE = 8  # A list of fewer has reached its end, whatever buttons it has.


def check_listings(survey: Survey, ruling: Ruling) -> None:
    faults, sound = _examine(survey.listings.values())
    has_sitemap = survey.is_sitemap_ahead() and _least_stated(survey) <= len(survey.found)
    for listing, fault in faults.items():
        # A filter or a subsection need not add up, if a wider listing that holds it does.
        if any(len(wider) >= listing.size and wider > listing.products for wider in sound):
            continue
        is_a_sample = fault is None or fault.text in (_SHIFTS, _ENDS_EARLY, _NEEDS_SCRIPT)
        if is_a_sample and has_sitemap:
            ruling.notes.append(
                "Some listings show only a part, so the sitemap was used. It was checked by "
                "sample: it names every product that they do show."
            )
        else:
            what = f"a listing states {listing.stated} products, and shows {len(listing.products)}"
            ruling.problems.append(fault or Finding(what, (listing.pages[min(listing.pages)].url,)))
    if survey.forbidden_listings and SITEMAP not in survey.sources:
        cause = "robots.txt forbids some listing pages, and no sitemap stands in for them"
        ruling.problem(cause, survey.forbidden_listings)
    elif survey.forbidden_listings:
        ruling.notes.append("robots.txt forbids some listing pages, so the sitemap was used.")


def _least_stated(survey: Survey) -> int:
    """How many products the listings state at the least. Those that share none add up."""
    listings = [listing for listing in survey.listings.values() if listing.stated]
    shown = [key for listing in listings for key in listing.products]
    counts = [listing.stated for listing in listings]
    return sum(counts) if len(shown) == len(set(shown)) else max(counts)


def _examine(listings: Collection[Listing]) -> tuple[dict[Listing, Finding | None], list[set[str]]]:
    """Those that do not add up, with None for one that is merely short; and what the rest hold."""
    # A pager that turns no listing while another does is something else's, such as the reviews'.
    turning = {
        place.pager
        for listing in listings
        for place, page in listing.pages.items()
        if place != FIRST and page.products and not _repeats(place, listing.pages)
    }
    faults: dict[Listing, Finding | None] = {}
    sound = []
    for listing in listings:
        pages = {
            place: page
            for place, page in sorted(listing.pages.items())
            if place == FIRST or place.pager in turning or page.is_gone or not turning
        }
        is_counted = 0 < listing.stated <= len(listing.products)
        fault = None if is_counted else _fault(pages, listing.last, bool(turning))
        if listing.needs_script and len(pages) == 1 and len(listing.products) >= _SHORTEST_PAGE:
            fault = Finding(_NEEDS_SCRIPT, (pages[min(pages)].url,))
        if listing.products and not is_counted and (fault or listing.stated):
            faults[listing] = fault
        elif is_counted or len(pages) > 1:
            sound.append(listing.products)
    return faults, sound


def _repeats(place: Place, pages: Pages) -> bool:
    """Past its end, a listing shows its first page again, or its last."""
    earlier = (FIRST, Place(place.number - 1, place.pager))
    return any(
        other in pages and pages[other].products == pages[place].products for other in earlier
    )


def _fault(pages: Pages, last_numbered: int, does_any_turn: bool) -> Finding | None:
    """A "next" link may lead past the end. One that a pager shows by its number may not."""
    last_filled = max((place for place, page in pages.items() if page.products), default=FIRST)
    distinct: dict[frozenset[str], ListingPage] = {}
    for place, page in pages.items():
        if page.is_gone and place.number <= max(last_filled.number, last_numbered):
            return Finding("a page of a listing is gone", (page.url,))
        if not page.products and place < last_filled:
            return Finding("a page amid a listing shows nothing", (page.url,))
        if not (page.products or page.is_gone) and place.number <= last_numbered:
            return Finding(_ENDS_EARLY, (page.url,))
        is_repeat = page.products and distinct.setdefault(page.products, page) is not page
        if is_repeat and (not does_any_turn or place.number <= last_numbered):
            return Finding("a page of a listing repeats another", (page.url,))
    times = Counter(key for products in distinct for key in products)
    # What stands on every page of a long listing is pinned there, and hides nothing.
    if any(1 < count < max(len(distinct), 3) for count in times.values()):
        return Finding(_SHIFTS, (next(iter(pages.values())).url,))
    return None
