"""New prices as a file that our own shop imports. It holds no column that it need not change."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping

from crawlsuite.errors import CrawlsuiteError
from crawlsuite.extract.cells import guard_formula
from crawlsuite.reports.money import exact_text
from crawlsuite.reports.queries.catalogue import Item
from crawlsuite.reports.queries.exports import Export, Row
from crawlsuite.storage.details import OPTIONS

Prices = Mapping[int, float]  # By benchmark id.

SHOPIFY = (
    *("Handle", "Title"),
    *(option.replace("_", " ").title() for option in OPTIONS),
    *("Variant SKU", "Variant Price"),
)
WOOCOMMERCE = ("ID", "SKU", "Regular price", "Sale price")
NAMED = 5
_SIGNED_AMOUNT = re.compile(r"[+-]\d[\w .,/%]*")  # Such as the option +2.50 of reading glasses.


def shopify(items: list[Item], prices: Prices) -> Export:
    """A repriced product comes with all its variants, as an import may drop those it lacks."""
    products = defaultdict(list)
    for item in items:
        products[item["handle"]].append(item)
    left_out: dict[str, list[Item]] = defaultdict(list)
    rows: list[Row] = []
    for variants in products.values():
        if repriced := [item for item in variants if item["id"] in prices]:
            if fault := _shopify_fault(variants, prices):
                left_out[fault] += repriced
            else:
                rows += _shopify_rows(variants, prices)
    how = "In Shopify, import it with `Overwrite products with matching handles`."
    return Export(SHOPIFY, rows, [*_account(left_out, rows), how], is_verbatim=True)


def woocommerce(items: list[Item], prices: Prices) -> Export:
    """A product on sale stays on sale, if its new price is under its regular one."""
    rows: list[Row] = []
    left_out: dict[str, list[Item]] = defaultdict(list)
    for item in items:
        if (price := prices.get(item["id"])) is None:
            continue
        if not (item["woocommerce_id"] or item["sku"]):
            left_out["WooCommerce needs an ID or a SKU. Load its product export"].append(item)
            continue
        regular = max(price, item["regular_price"] or 0)
        sale = exact_text(price) if price < regular else None
        rows.append((item["woocommerce_id"], item["sku"], exact_text(regular), sale))
    how = "In WooCommerce, import it with `Update existing products`."
    return Export(WOOCOMMERCE, rows, [*_account(left_out, rows), how])


def _shopify_fault(variants: list[Item], prices: Prices) -> str | None:
    if not all(item["handle"] and item["option1_value"] for item in variants):
        return (
            "Shopify finds a variant by its handle and options, which are unknown. "
            "Load Shopify's product export with `load benchmarks`"
        )
    if not all(item["id"] in prices or item["price"] for item in variants):
        return "another variant of the product has no price, and the import would give it one"
    # Shopify would keep the apostrophe that makes such a cell safe in a spreadsheet.
    cells = (cell for row in _shopify_rows(variants, prices) for cell in row if cell)
    if any(guard_formula(cell) != cell and not _SIGNED_AMOUNT.fullmatch(cell) for cell in cells):
        return "a spreadsheet would run its title, option or SKU as a formula"
    return None


def _shopify_rows(variants: list[Item], prices: Prices) -> Iterator[Row]:
    title = variants[0]["shopify_title"] or variants[0]["name"]
    for item in variants:
        price = exact_text(prices.get(item["id"], float(item["price"])))
        yield item["handle"], title, *(item[name] for name in OPTIONS), item["sku"], price


def _account(left_out: dict[str, list[Item]], rows: list[Row]) -> list[str]:
    notes = []
    for fault, items in left_out.items():
        names = ", ".join(repr(item["sku"] or item["name"]) for item in items[:NAMED])
        more = ", …" if len(items) > NAMED else ""
        notes.append(f"Left out {len(items):,} of the new prices ({names}{more}): {fault}.")
    if notes and not rows:
        raise CrawlsuiteError(" ".join(["No file was written.", *notes]))
    return notes


FORMATS: dict[str, Callable[[list[Item], Prices], Export]] = {
    "shopify": shopify,
    "woocommerce": woocommerce,
}
