"""New prices as a file that our own shop imports.

Both platforms keep a column that the file lacks, and take a blank cell for "erase". So some cells
have to be repeated, and they come from the shop's own export, which must be fresh.
"""

import re
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from datetime import timedelta

from crawlsuite.errors import CrawlsuiteError
from crawlsuite.extract.cells import guard_formula, tidied, unguard_formula
from crawlsuite.loading.numbers import read_number
from crawlsuite.loading.sales import is_on
from crawlsuite.loading.source import ShopRows
from crawlsuite.reports.money import exact_text
from crawlsuite.reports.queries.catalogue import Item
from crawlsuite.reports.queries.exports import Export, Row
from crawlsuite.storage.details import OPTIONS

Prices = Mapping[int, float]  # By benchmark id.
Cells = Mapping[str, str]

EXPORT_LASTS = timedelta(hours=24)
SHOPIFY = (
    *("Handle", "Title"),
    *(option.replace("_", " ").title() for option in OPTIONS),
    *("Variant SKU", "Variant Price", "Status"),
)
WOOCOMMERCE = ("ID", "SKU", "Regular price", "Sale price")
NAMED = 5
_SIGNED_AMOUNT = re.compile(r"[+-]\d[\w .,/%]*")  # Such as the option +2.50 of reading glasses.
_NOT_FRESH = (
    "no export of your shop from the last 24 hours has them, and an older one could undo later "
    "changes. Export your products again, and load that file with `load benchmarks`"
)


class _LeftOut(Exception):
    """Says why a product cannot go into the file."""


def shopify(items: list[Item], prices: Prices, exported: ShopRows) -> Export:
    """A product comes with all its variants, as an import may drop those that it lacks.

    It also comes with its status, as Shopify makes a product active that is imported without one.
    """
    products = defaultdict(list)
    for item in items:
        if item["id"] in prices:
            products[item["handle"]].append(item)
    left_out: dict[str, list[Item]] = defaultdict(list)
    rows: list[Row] = []
    has_status = any("status" in row for handle in products for row in exported.get(handle, ()))
    for handle, repriced in products.items():
        new = {_variant(item): prices[item["id"]] for item in repriced}
        try:
            rows += _shopify_rows(handle, exported.get(handle, ()), new, has_status)
        except _LeftOut as fault:
            left_out[str(fault)] += repriced
            continue
        present = set(map(_variant, exported[handle]))
        if gone := [item for item in repriced if _variant(item) not in present]:
            left_out[_NOT_FRESH] += gone
    how = (
        "In Shopify, import it with `Overwrite products with matching handles`. It repeats these "
        "products' titles, statuses and other variants as you loaded them, so import it now."
    )
    notes = [*_account(left_out, rows), how]
    return Export(SHOPIFY if has_status else SHOPIFY[:-1], rows, notes, is_verbatim=True)


def woocommerce(items: list[Item], prices: Prices, exported: ShopRows) -> Export:
    """Unless one of the products has a sale, the file has no column that could end one."""
    rows: list[Row] = []
    left_out: dict[str, list[Item]] = defaultdict(list)
    has_sale = False
    for item in (item for item in items if item["id"] in prices):
        try:
            sku, regular, sale, is_running = _in_woocommerce(item, exported)
        except _LeftOut as fault:
            left_out[str(fault)].append(item)
            continue
        has_sale, price = has_sale or bool(sale), prices[item["id"]]
        if is_running and regular and price < regular:
            sale = price
        else:  # A sale on other days stays as it is.
            regular, sale = price, None if is_running else sale
        rows.append((item["woocommerce_id"], sku, exact_text(regular), sale and exact_text(sale)))
    how = "In WooCommerce, import it with `Update existing products`."
    width = None if has_sale else -1
    notes = [*_account(left_out, rows), how]
    return Export(WOOCOMMERCE[:width], [row[:width] for row in rows], notes)


def _in_woocommerce(
    item: Item, exported: ShopRows
) -> tuple[str | None, float | None, float | None, bool]:
    """Its SKU, regular price and sale price, and whether that sale is running."""
    if not item["woocommerce_id"]:
        if not item["sku"]:
            raise _LeftOut("WooCommerce needs an ID or a SKU. Load its product export")
        regular = item["regular_price"]
        return item["sku"], regular, regular and float(item["price"]), bool(regular)
    if item["woocommerce_id"] not in exported:
        raise _LeftOut(_NOT_FRESH)
    row = exported[item["woocommerce_id"]][0]
    try:
        regular, sale = (
            read_number(row.get(field, "0")) or None for field in ("price", "sale_price")
        )
        is_running = bool(sale) and is_on(
            *(tidied(row.get(end, "")) for end in ("sale_starts", "sale_ends"))
        )
    except ValueError:
        row = {}
    if not row:
        raise _LeftOut("its row in your shop's export could not be read")
    # WooCommerce guards a formula as we do, and the file is given its guard when it is written.
    return unguard_formula(row.get("sku", "")) or None, regular, sale, is_running


def _shopify_rows(
    handle: str | None, variants: Sequence[Cells], new: Mapping[Row, float], has_status: bool
) -> list[Row]:
    if not handle:
        raise _LeftOut(
            "Shopify finds a variant by its handle and options, which are unknown. "
            "Load Shopify's product export with `load benchmarks`"
        )
    if new.keys().isdisjoint(map(_variant, variants)):
        raise _LeftOut(_NOT_FRESH)
    shared = {field: cell for variant in variants for field, cell in variant.items()}
    status = [shared.get("status")] if has_status else []
    if not all(
        [
            "name" in shared,
            *status,
            *(row.keys() >= {"handle", "option1_value"} for row in variants),
        ]
    ):
        raise _LeftOut(
            "your shop's export lacks the product's title, its status or a variant's options"
        )
    if len(set(map(_variant, variants))) < len(variants):
        raise _LeftOut("two of the product's variants have options that read the same")
    rows: list[Row] = []
    for variant in variants:
        cells = {name: shared.get(name) for name in OPTIONS[::2]} | dict(variant)
        price = exact_text(new.get(_variant(variant)) or _loaded_price(variant))
        rows.append(
            (cells["handle"], shared["name"], *map(cells.get, (*OPTIONS, "sku")), price, *status)
        )
    # Shopify would keep the apostrophe that makes such a cell safe in a spreadsheet.
    if any(_is_formula(cell) for row in rows for cell in row if cell):
        raise _LeftOut("a spreadsheet would run its title, option or SKU as a formula")
    return rows


def _variant(row: Item | Cells) -> Row:
    return tuple(tidied(row.get(value) or "") for value in OPTIONS[1::2])


def _is_formula(text: str) -> bool:
    is_harmless = text.startswith("'") or _SIGNED_AMOUNT.fullmatch(tidied(text))
    return guard_formula(text) != text and not is_harmless


def _loaded_price(variant: Cells) -> float:
    try:
        return read_number(variant.get("price", ""))
    except ValueError:
        raise _LeftOut(
            "another variant of the product has no price, and the import would give it one"
        ) from None


def _account(left_out: dict[str, list[Item]], rows: list[Row]) -> list[str]:
    notes = []
    for fault, items in left_out.items():
        names = ", ".join(repr(item["sku"] or item["name"]) for item in items[:NAMED])
        more = ", …" if len(items) > NAMED else ""
        notes.append(f"Left out {len(items):,} of the new prices ({names}{more}): {fault}.")
    if notes and not rows:
        raise CrawlsuiteError(" ".join(["No file was written.", *notes]))
    return notes


FORMATS: dict[str, Callable[[list[Item], Prices, ShopRows], Export]] = {
    "shopify": shopify,
    "woocommerce": woocommerce,
}
