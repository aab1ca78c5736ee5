"""Prints each benchmark's price beside each store's best match."""

from collections.abc import Collection
from itertools import islice

from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text

from crawlsuite.extract.markup import clean
from crawlsuite.reports.money import price_text
from crawlsuite.reports.policy import Policy
from crawlsuite.reports.prices import OUT_OF_DATE, STALE, Comparison, Offer, as_percent, compare
from crawlsuite.reports.warnings import warnings_of

MOST_BENCHMARKS = 30
WIDEST = 100


def print_comparison(
    hub_id: int, benchmark_ids: Collection[int] | None = None, policy: Policy | None = None
) -> None:
    shown = list(islice(compare(hub_id, benchmark_ids, policy), MOST_BENCHMARKS + 1))
    if not shown:
        return
    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
    table.add_column("Store", max_width=14, no_wrap=True)
    table.add_column("Product", overflow="fold")
    for title in ("Size", "Price", "Our gap", "Score"):
        table.add_column(title, justify="right", no_wrap=True)
    for ours in shown[:MOST_BENCHMARKS]:
        table.add_row(f"ours, id {ours.benchmark_id}", _text(ours.name), *_pack(ours), style="bold")
        best = [offer for offer in ours.offers if offer.is_best and offer.excluded != OUT_OF_DATE]
        for offer in best:
            score = "by hand" if offer.is_confirmed else f"{min(offer.score, 0.99):.2f}"
            table.add_row(
                _text(offer.store), _name(offer), *_pack(offer), _percent(ours, offer), score
            )
        if not best:
            table.add_row("", "no match" if ours.is_matched else "not matched yet", style="dim")
        table.add_section()

    console = Console(highlight=False)
    console.print(table, width=min(console.width, WIDEST))
    console.print(
        "Our gap: our price against the store's, per unit. Plus means that we are dearer."
    )
    for rate in sorted({o.rate_text for ours in shown for o in ours.rivals if o.rate_text}):
        console.print(_text(f"Converted at {rate}."))
    for warning in warnings_of(hub_id, policy):
        console.print(Text(clean(warning) or ""))
    if len(shown) > MOST_BENCHMARKS:
        console.print(f"These are the first {MOST_BENCHMARKS}. `export prices` writes them all.")


def _name(offer: Offer) -> Text:
    size = "other size" if offer.is_other_size else None
    checked = f"checked {offer.checked_at:.10}" if offer.excluded == STALE else None
    marks = ", ".join(filter(None, [size, offer.excluded, checked]))
    return _text(offer.name).append(f"\n({marks})" if marks else "", "dim")


def _pack(item: Comparison | Offer) -> tuple[Text, Text]:
    price = f"{price_text(item.price)} {item.currency or '':3.3}" if item.price else "?"
    return _text(item.size or "?"), _text(price)


def _percent(ours: Comparison, offer: Offer) -> Text:
    percent = as_percent(ours.versus(offer))
    if percent is None:
        return Text()
    return Text(f"{percent:+}%", "red" if percent > 0 else "green") if percent else Text("same")


def _text(value: str) -> Text:
    """Scraped text is neither rich's markup nor the terminal's."""
    return Text("".join(char if char.isprintable() else " " for char in value[:120]))
