"""Prints each benchmark's price beside each store's best match."""

from collections.abc import Collection

from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text

from crawlsuite.storage.benchmarks import PLACEHOLDERS, list_benchmarks
from crawlsuite.storage.matches import Offer, offers
from crawlsuite.storage.models import Benchmark

MOST_BENCHMARKS = 30
WIDEST = 100

# Each spelling of a unit, as a multiple of the unit that it is compared in.
UNITS = {
    **dict.fromkeys(["г", "гр", "g"], ("g", 1)),
    **dict.fromkeys(["кг", "kg"], ("g", 1000)),
    **dict.fromkeys(["мл", "ml"], ("ml", 1)),
    **dict.fromkeys(["л", "l"], ("ml", 1000)),
    **dict.fromkeys(["шт", "pcs"], ("pcs", 1)),
}


def print_comparison(hub_id: int, benchmark_ids: Collection[int] | None = None) -> None:
    wanted = None if benchmark_ids is None else set(benchmark_ids)
    benchmarks = [row for row in list_benchmarks(hub_id) if wanted is None or row.id in wanted]
    if not benchmarks:
        return
    shown = benchmarks[:MOST_BENCHMARKS]
    found = offers(row.id for row in shown)
    # A benchmark names no currency, so it is taken to be the stores' only where they agree.
    one_currency = len({offer.currency for offer in found if offer.currency}) <= 1

    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
    table.add_column("Store", max_width=14, no_wrap=True)
    table.add_column("Product", overflow="fold")
    for title in ("Size", "Price", "Per unit", "Score"):
        table.add_column(title, justify="right", no_wrap=True)
    for ours in shown:
        size, price = _size(ours.amount, ours.units), _price(ours.price, None)
        table.add_row(f"ours, id {ours.id}", _text(ours.name), size, price, style="bold")
        best = _best_per_store(ours, [offer for offer in found if offer.benchmark_id == ours.id])
        for offer in best:
            sold_out = " (out of stock)" if offer.availability == "OutOfStock" else ""
            table.add_row(
                _text(offer.store),
                _text(offer.name) + sold_out,
                "?" if offer.size_known is False else _size(offer.amount, offer.units),
                _price(offer.price, offer.currency),
                _difference(ours, offer) if one_currency else "",
                "by hand" if offer.score == 1 else f"{min(offer.score, 0.99):.2f}",
            )
        if not best:
            table.add_row("", "no match", style="dim")
        table.add_section()

    console = Console(highlight=False)
    console.print(table, width=min(console.width, WIDEST))
    console.print("Per unit: the store's price against ours, for the same quantity.")
    if hidden := len(benchmarks) - len(shown):
        console.print(f"{hidden} more benchmarks are not shown. `match ID...` shows any of them.")


def _best_per_store(ours: Benchmark, candidates: list[Offer]) -> list[Offer]:
    """The highest score, and among a product's variants the size that is nearest ours."""

    def rank(offer: Offer) -> tuple[float, float, float]:
        packs = _packs(ours, offer)
        return -offer.score, max(packs, 1 / packs) if packs else float("inf"), offer.price

    best: dict[int, Offer] = {}
    for offer in sorted(candidates, key=rank):
        best.setdefault(offer.store_id, offer)
    return sorted(best.values(), key=lambda offer: offer.store)


def _packs(ours: Benchmark, offer: Offer) -> float | None:
    """How many of our packs the offer holds, if both sizes are known and of one kind."""
    if offer.size_known is False or not (offer.amount and offer.units and ours.amount):
        return None
    if (ours.amount, ours.units) == (PLACEHOLDERS["amount"], PLACEHOLDERS["units"]):
        return None
    (our_unit, our_scale), (unit, scale) = _unit(ours.units), _unit(offer.units)
    return offer.amount * scale / (ours.amount * our_scale) if unit == our_unit else None


def _unit(units: str) -> tuple[str, int]:
    spelling = units.casefold().strip(". ")
    return UNITS.get(spelling, (spelling, 1))


def _difference(ours: Benchmark, offer: Offer) -> Text:
    packs = _packs(ours, offer)
    if not (packs and ours.price and offer.price):
        return Text()
    percent = round(100 * (offer.price / packs / ours.price - 1))
    return Text(f"{percent:+}%", "red" if percent < 0 else "green") if percent else Text("same")


def _size(amount: float | None, units: str | None) -> Text:
    return _text(f"{amount:g} {(units or '')[:8]}" if amount else "?")


def _price(price: float, currency: str | None) -> Text:
    return _text(f"{price:.2f} {currency or '':3.3}")


def _text(value: str) -> Text:
    """Scraped text is neither rich's markup nor the terminal's."""
    return Text("".join(char if char.isprintable() else " " for char in value[:120]))
