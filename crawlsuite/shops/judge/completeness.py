"""Compares what a crawl read with what the shop says exists."""

from collections import Counter

from crawlsuite.shops.judge.paging import check_listings
from crawlsuite.shops.judge.ruling import PRICES, SHRINK, SOURCE, UNPRICED, Ruling, is_many
from crawlsuite.shops.rows import Stored
from crawlsuite.shops.survey import FEED, Finding, Outcome, Survey


def check_sources(stored: Stored, survey: Survey, ruling: Ruling) -> bool:
    """False if nothing may be written: pages tell less than the feed that the rows came from."""
    ruling.sources = stored.sources | survey.sources
    if not survey.is_whole_shop:
        return True
    may_write = True
    for source in sorted(stored.sources - survey.sources):
        if not (survey.is_finished and survey.is_shop_up):
            may_write &= source != FEED
            continue
        cause, urls = survey.refusals.get(source, Finding("it is no longer offered"))
        what = f"the {source} that served this store before has failed ({cause})"
        consequence = "nothing was changed" if source == FEED else "products may be missing"
        if ruling.holds(SOURCE, what, consequence, urls):
            may_write &= source != FEED
        else:
            ruling.sources.remove(source)
    return may_write


def check_completeness(stored: Stored, survey: Survey, ruling: Ruling) -> bool:
    """True if all that the shop lists is known, so that a product's absence means something."""
    ruling.dead = set(stored.dead)
    ruling.problems += survey.doubts
    if not survey.is_finished:
        return False
    if survey.is_whole_shop:
        check_listings(survey, ruling)
        if survey.unread_sitemaps and not survey.promised:
            cause = "a sitemap cannot be read, and no listing stands in for it"
            ruling.problem(cause, survey.unread_sitemaps)
    is_listing_whole = (
        survey.is_whole_shop and survey.is_shop_up and not (ruling.problems or survey.has_gap)
    )
    _check_promises(stored, survey, ruling)
    _check_priced(stored, survey, ruling)
    if not any(row.checked_at or row.product.currency for row in stored.rows):
        _check_one_currency(survey, ruling)
    return is_listing_whole


def _check_promises(stored: Stored, survey: Survey, ruling: Ruling) -> None:
    """Each page that the shop offers as a product's must show one."""
    blank, dead = [], {}
    for key, (outcome, url) in survey.outcomes.items():
        if survey.reached(key):
            continue
        if outcome is Outcome.NOTICE or (outcome is Outcome.OTHER_PAGE and key in survey.promised):
            blank.append(url)
        elif outcome is Outcome.GONE and (key in survey.promised or key in survey.in_sitemap):
            dead[key] = url
    if survey.detours:
        what = "a product's page is a temporary redirect to no product"
        ruling.holds(SHRINK, what, "its row stays", survey.detours)
    if survey.forbidden_products:
        ruling.notes.append("robots.txt forbids some pages. Their products stay as they were.")
    if blank:
        ruling.doubts_reading |= is_many(len(blank), len(survey.found))
        offered = len(blank) + len(survey.found)
        ruling.problem(f"{len(blank)} of {offered} product pages show no product", blank)
    if survey.is_whole_shop and survey.is_shop_up:
        ruling.dead = set(dead)
    # A sitemap often lags. But where no listing was read, nothing shows that it does.
    fresh = [
        url
        for key, url in dead.items()
        if key not in stored.dead and (key in survey.promised or not survey.promised)
    ]
    if fresh and survey.is_whole_shop:
        ruling.problem("the shop lists pages that are gone, perhaps only for now", fresh)
    elif dead:
        ruling.notes.append(f"{len(dead)} pages that the shop still lists are gone.")


def _check_priced(stored: Stored, survey: Survey, ruling: Ruling) -> None:
    unpriced = [found for found in survey.found if all(p.fault() for p in found.products)]
    if survey.is_whole_shop and len(unpriced) == len(survey.found):
        if survey.is_shop_up:
            ruling.doubts_reading = True
            ruling.problem("no product could be read", (found.url for found in unpriced))
        return
    # Those that a person has accepted are remembered, and a shop may hide what it cannot sell.
    ruling.dead |= stored.dead & {survey.key(found.url) for found in unpriced}
    unpriced = [found for found in unpriced if survey.key(found.url) not in stored.dead]
    on_sale = [found for found in unpriced if found.products[0].availability != "OutOfStock"]
    if pages := [found for found in unpriced if found.needs_login]:
        fault = "ask for a login"
    elif len(on_sale) > 2 and is_many(len(on_sale), len(survey.found)):
        pages, fault = on_sale, "show no price"
    elif pages := [found for found in on_sale if found.card_price]:
        fault = "have a price on their card, and none on their page"
    else:
        return
    what = f"{len(pages)} of {len(survey.found)} products {fault}"
    if ruling.holds(UNPRICED, what, "their prices are unknown", (found.url for found in pages)):
        ruling.doubts_reading = True
    else:
        ruling.dead |= {survey.key(found.url) for found in pages}


def _check_one_currency(survey: Survey, ruling: Ruling) -> None:
    """A first crawl has no stored currency to show that the shop changed its market midway."""
    shown = [found.products[0] for found in survey.found if found.products[0].price]
    counts = Counter(product.currency for product in shown)
    if not is_many(counts[None], len(shown), 0.1):
        del counts[None]
    if len(counts) > 1:
        names = ", ".join(sorted(code or "one that is not named" for code in counts))
        ruling.holds(PRICES, f"prices are in several currencies ({names})", "some may be wrong")
