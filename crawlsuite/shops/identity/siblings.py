"""Which stored row is each of a page's variants, as their siblings come and go."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Sequence

from crawlsuite.items import Product
from crawlsuite.shops.rows import Row

# In the order of how surely each tells one variant from its siblings.
_VARIANT_SIGNS: tuple[Callable[[Product], Hashable], ...] = (
    lambda product: product.platform_id and (product.platform_id, product.sku, product.variant),
    lambda product: product.gtin,
    lambda product: product.sku,
    lambda product: product.platform_id,
    lambda product: product.variant,
    lambda product: product.url.partition("#")[2],
)


def pair_variants(rows: Sequence[Row], products: Sequence[Product]) -> list[Row | None]:
    """The row of each variant that a page now shows, if it has one."""
    if len(rows) == len(products) == 1 and "#" not in rows[0].product.url + products[0].url:
        return [rows[0]]
    paired: list[Row | None] = [None] * len(products)
    free = list(rows)

    def pair_by(sign: Callable[[Product], Hashable], *, is_strict: bool) -> None:
        old, new = defaultdict(list), defaultdict(list)
        for row in free:
            old[sign(row.product)].append(row)
        for n, product in enumerate(products):
            if paired[n] is None:
                new[sign(product)].append(n)
        for value in filter(None, old.keys() & new.keys()):
            (row, *other_rows), (n, *others) = old[value], new[value]
            if not (other_rows or others or (is_strict and _differ(row, products[n]))):
                paired[n] = row
                free.remove(row)

    for sign in _VARIANT_SIGNS:
        pair_by(sign, is_strict=False)
    pair_by(lambda product: product.size_known and product.amount, is_strict=True)
    pair_by(lambda product: product.price, is_strict=True)
    if len(rows) == 1 or len(products) == 1:  # It has gained its first sibling, or lost its last.
        pair_by(lambda product: True, is_strict=True)
    return paired


def _differ(row: Row, new: Product) -> bool:
    old = row.product
    pairs = (old.sku, new.sku), (old.gtin, new.gtin), (old.variant, new.variant)
    # An earlier release, which set no `checked_at`, may have misread the size.
    is_resized = row.checked_at and old.size_known and new.size_known and old.amount != new.amount
    return bool(is_resized) or any(one and other and one != other for one, other in pairs)
