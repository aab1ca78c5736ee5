"""A verdict as a person gives it: by our SKU and their address, and answered with both names."""

from collections.abc import Iterator
from urllib.parse import unquote, urlsplit

from crawlsuite.errors import CrawlsuiteError
from crawlsuite.extract.urls import as_typed, page_key
from crawlsuite.jobs.queries import pairs
from crawlsuite.jobs.stores import coverage_of
from crawlsuite.matching.choices import Ids
from crawlsuite.matching.entries import measure_of, same_size
from crawlsuite.matching.matcher import Matcher
from crawlsuite.matching.queries.benchmarks import benchmarks_by_hub
from crawlsuite.matching.queries.verdicts import learn_from_hub, verdict_rows
from crawlsuite.reports.alerts.wording import one_line
from crawlsuite.shops.homes import shop_key
from crawlsuite.shops.queries.stores import store_at
from crawlsuite.storage.database import in_turns, transaction
from crawlsuite.storage.models import Benchmark
from crawlsuite.storage.pairs import HUB, REVIEW, Verdict

VERDICTS = {"confirm": True, "reject": False, "undo": None}
OUTCOMES = {
    "confirm": "are the same product",
    "reject": "will not be matched",
    "undo": "are left to their score",
}
ORIGINS = {HUB: " in the hub", REVIEW: " by review", None: ""}


def give_verdict(matcher: Matcher, verdict: str, benchmark_id: int, product_id: int) -> str:
    deletions = matcher.review(benchmark_id, product_id, VERDICTS[verdict])
    ours, [theirs] = Benchmark.get_by_id(benchmark_id), pairs.describe_products([product_id])
    name, sku, their_name, store = map(
        one_line, (ours.name, ours.sku, theirs["name"], theirs["store"])
    )
    outcome = f'Our "{name}" ({sku}) and "{their_name}" at {store} {OUTCOMES[verdict]}.'
    return " ".join([outcome, *deletions.sentences()])


def list_verdicts(hub_id: int | None) -> Iterator[str]:
    """A line for each, which begins with the two ids that `review undo` takes."""
    for verdicts in _current_verdicts(hub_id).values():
        described = pairs.describe_products(product_id for _, product_id in verdicts)
        products = {product["product_id"]: product for product in described}
        for (benchmark_id, product_id), verdict in verdicts.items():
            theirs = products[product_id]
            what = "confirmed" if verdict.is_same else "rejected"
            yield f"{benchmark_id} {product_id}  " + one_line(
                f"{what}{ORIGINS[verdict.origin]} on {str(verdict.decided_at)[:10]}: "
                f'our "{verdict.benchmark_name}" ({verdict.benchmark_sku}) '
                f'and "{theirs["name"]}" at {theirs["store"]}'
            )


def undo_removals(matcher: Matcher, hub_id: int | None) -> str:
    """Take back every rejection that was inferred from a removal in the hub."""
    count = 0
    for hub, verdicts in _current_verdicts(hub_id).items():
        if removed := [p for p, one in verdicts.items() if one.origin == HUB and not one.is_same]:
            matcher.review_all(hub, removed, None)
            count += len(removed)
    return f"Rejections taken back: {count}. Those pairs are left to their score."


def _current_verdicts(hub_id: int | None) -> dict[int, dict[Ids, Verdict]]:
    """By hub, with what people have done there since the last match."""
    hubs = [hub for hub in benchmarks_by_hub() if hub_id in (None, hub)]
    with transaction():
        for hub in in_turns(hubs):
            learn_from_hub(hub)
    return {hub: verdict_rows(hub) for hub in hubs}


def benchmark_with_sku(sku: str, hub_id: int | None = None) -> Benchmark:
    found = pairs.benchmarks_with_sku(sku, hub_id)
    if not found:
        raise CrawlsuiteError(f"None of our products has the SKU {sku!r}.")
    if len(found) > 1:
        which = "; ".join(f"{b.id}, {one_line(b.name)}, in hub {b.hub_id}" for b in found)
        raise CrawlsuiteError(f"Several products have the SKU {sku!r}. Give --hub or ids: {which}")
    return found[0]


def web_address(text: str) -> str:
    if not (url := as_typed(text.strip())):
        raise CrawlsuiteError(f"{text[:200]!r} is not an address such as https://shop.example/tea")
    return url


def stored_product(address: str, ours: Benchmark) -> int:
    if product_id := product_at(url := web_address(address), ours):
        return product_id
    store = store_at(url, ours.hub_id)
    if store and coverage_of(store).pages is None:  # `add --only` would narrow it to this page.
        advice = "Refresh its store, or paste it under our product in `crawlsuite serve`."
    else:
        advice = "Add it with `crawlsuite stores add --only URL`, then `crawlsuite refresh`."
    raise CrawlsuiteError(f"No stored product has that address. {advice}")


def products_on(url: str, hub_id: int) -> dict[int, str]:
    """The stored products of this page, each with the variant that its address names."""
    path = urlsplit(url).path.rstrip("/")
    return {
        id_: unquote(urlsplit(address).fragment)
        for id_, address in pairs.addresses_with(hub_id, {path, unquote(path)}).items()
        if as_typed(address)
        and (shop_key(address), page_key(address)) == (shop_key(url), page_key(url))
    }


def product_at(url: str, ours: Benchmark) -> int | None:
    """The stored product of this page. Among variants, the one named, or else the one our size."""
    on_page, wanted = products_on(url, ours.hub_id), unquote(urlsplit(url).fragment)
    named = [id_ for id_, variant in on_page.items() if wanted and variant == wanted]
    if len(ids := named or list(on_page)) <= 1:
        return next(iter(ids), None)
    variants, size = pairs.describe_products(ids), measure_of(ours.name, ours.amount, ours.units)
    alike = [v for v in variants if same_size(size, measure_of(v["name"], v["amount"], v["units"]))]
    if len(alike) == 1:
        return int(alike[0]["product_id"])
    choices = (one_line(f"{each['url']} ({each['name']})") for each in variants)
    raise CrawlsuiteError("\n".join(["That page sells several products. Give one of:", *choices]))
