"""The judge: from what is stored and what a crawl saw, what to write and whether it was complete.

1. identity: which stored product each page is, wherever it has moved
2. completeness: whether all was read that the shop says exists
3. values: each row as it is to be, keeping details that its page no longer gives
4. prices: moves of the whole shop are named, and those that no sale explains are held back
5. losses: what is gone or marked, unless it is much of the shop at once
"""

from collections.abc import Collection

from crawlsuite.shops.identity.heirs import succession
from crawlsuite.shops.identity.siblings import pair_variants
from crawlsuite.shops.identity.usurpers import lookalikes, sort_out, unrecognised
from crawlsuite.shops.judge.completeness import check_completeness, check_sources
from crawlsuite.shops.judge.losses import Losses
from crawlsuite.shops.judge.prices import check_prices
from crawlsuite.shops.judge.ruling import DETAILS, NAMES, SOURCE, Ruling, Write
from crawlsuite.shops.judge.values import Values
from crawlsuite.shops.rows import GONE, UNPRICED, Row, Stored
from crawlsuite.shops.survey import FEED, Found, Survey


def judge(stored: Stored, survey: Survey, accepted: Collection[str] = ()) -> Ruling:
    """`accepted` names the holds that a person has lifted."""
    ruling = Ruling(accepted)
    lines = succession(stored.rows, survey)
    may_write = check_sources(stored, survey, ruling)
    is_listing_whole = check_completeness(stored, survey, ruling)
    # Some products are linked only from others' pages, which a quick refresh does not read.
    knows_all_links = is_listing_whole and not any(found.confirmed_by for found in survey.found)
    values = Values(stored, survey, knows_all_links, keep_details=DETAILS not in accepted)
    losses = Losses(stored, survey, is_listing_whole, accepted)

    first_writes: dict[Found, Write] = {}
    unread: list[Found] = []
    for found in survey.found:
        if found in lines.undecided and survey.is_whole_shop:
            ruling.held["undecided"] += len(found.products)
            continue
        rows = lines.heirs[found].rows if found in lines.heirs else []
        if FEED in stored.sources and _tells_less(found, rows):
            unread.append(found)
            continue
        paired = pair_variants(rows, found.products)
        shows_all = losses.of_variants(found, rows, paired)
        for product, row in zip(found.products, paired, strict=True):
            if not product.fault():
                ruling.writes.append(values.write(found, product, row, shows_all))
                first_writes.setdefault(found, ruling.writes[-1])
            elif row and row.status != GONE:
                losses.marks[row] = UNPRICED
    for page, found in lines.doubles.items():
        if found in first_writes and first_writes[found].row.id:
            ruling.doubles |= dict.fromkeys(page.live, first_writes[found])
    for page in lines.orphans:
        losses.of_page(page)
    if urls := [f.url for f in unread if not survey.is_whole_shop or f.addresses & survey.listed]:
        ruling.problem("a page does not give the variants that the feed gave, so they stay", urls)

    if not may_write:
        ruling.withhold(SOURCE, ruling.writes)
        return ruling
    _check_names(stored, survey, ruling)
    values.check_details(ruling)
    check_prices(ruling)
    losses.settle(stored, ruling)
    _keep_addresses_apart(stored, ruling)
    return ruling


def _check_names(stored: Stored, survey: Survey, ruling: Ruling) -> None:
    """Only a crawl that has ended can tell a few replaced products from a translated shop."""
    writes = {write.old: write for write in ruling.writes if write.old}
    unread = {found.url for found in survey.found if found.confirmed_by}
    read = {old: write.row for old, write in writes.items() if old.page not in unread}
    strangers = unrecognised(stored.rows, read, survey.is_whole_shop)
    doubted = [] if survey.is_whole_shop else lookalikes(stored.rows, read)
    if not (strangers or doubted):
        return
    if not survey.is_finished:
        ruling.withhold("undecided", (writes[old] for old in (*strangers, *doubted)))
        return
    replaced, unknown = sort_out(strangers, read)
    unknown += [old for old in doubted if old not in strangers]
    for old in replaced:
        writes[old].is_usurper = True
    what = f"a new name on {len(unknown)} of the products may be a retitle or another product"
    urls = dict.fromkeys(old.page for old in unknown)
    if unknown and ruling.holds(NAMES, what, "they stay as they were", urls):
        ruling.withhold(NAMES, (writes[old] for old in unknown))


def _tells_less(found: Found, rows: list[Row]) -> bool:
    """Whether variants are stored of a page that says nothing of any."""
    shown = found.products[0]
    tells = "#" in shown.url or shown.platform_id or shown.variant
    return not tells and sum("#" in row.product.url for row in rows if row.status != GONE) > 1


def _keep_addresses_apart(stored: Stored, ruling: Ruling) -> None:
    """A product cannot take an address while the row that has it is held back."""
    while True:
        moving = {*ruling.removals, *ruling.doubles, *(write.old for write in ruling.writes)}
        rows = (*stored.rows, *stored.uploads.values())
        taken = {row.product.url for row in rows if row not in moving and row.status != GONE}
        blocked: list[Write] = []
        for write in ruling.writes:
            if write.row.product.url in taken:
                blocked.append(write)
            taken.add(write.row.product.url)
        if not blocked:
            return
        ruling.withhold("address in use", blocked)
        if not ruling.problems:
            urls = [write.row.product.url for write in blocked]
            ruling.problem("another stored product has this one's address", urls)
