"""A product for each variant, whichever page or feed lists them."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from urllib.parse import parse_qsl, urlsplit

from crawlsuite.items import Product
from crawlsuite.shops.reading.claims import Claim
from crawlsuite.shops.sizes import variant_sizes, with_size


@dataclass(slots=True)
class Lineup(Claim):
    """A product with all its variants. The `name` of a variant is its options."""

    chosen: str | None = None  # The id of the variant that the page has selected.
    marks_sole_variant: bool = False  # Whether an only variant has a fragment too.


def expand(whole: Product, lineup: Lineup) -> list[Product]:
    """A product for each variant, starting with the one that the page shows."""
    variants = lineup.variants
    if not variants:
        return [whole]
    query = parse_qsl(urlsplit(whole.url).query)
    asked_for = [value for name, value in query if name.startswith("varia")]

    def signs(variant: Claim) -> tuple[bool, ...]:
        """That the page is about this variant, the surest first."""
        return (
            len(variants) == 1 or variant.id in asked_for,
            bool(whole.sku) and variant.sku == whole.sku,
            bool(lineup.chosen) and variant.id == lineup.chosen,
        )

    shown = max(
        variants, key=lambda one: (signs(one), bool(one.price) and one.price == whole.price)
    )
    is_marked = len(variants) > 1 or lineup.marks_sole_variant
    products: list[Product] = []
    sizes = variant_sizes(whole, [variant.name for variant in variants])
    for variant, fragment, size in zip(variants, _fragments(variants), sizes, strict=True):
        # What the page says of stock, codes and a former price is true of one variant at most.
        page = whole if variant is shown and any(signs(shown)) else Product(whole.url)
        regular = variant.regular_price or page.regular_price
        product = replace(
            whole,
            url=f"{whole.url}#{fragment}" if is_marked else whole.url,
            variant=variant.name,
            sku=variant.sku,
            gtin=variant.gtin or page.gtin,
            mpn=variant.mpn or page.mpn,
            brand=lineup.brand or whole.brand,
            platform_id=variant.id,
            price=variant.price,
            regular_price=regular if regular and regular > (variant.price or regular) else None,
            availability=variant.availability or page.availability,
            images=list(whole.images),
        )
        products.insert(0 if variant is shown else len(products), with_size(product, size))
    return products


def _fragments(variants: Sequence[Claim]) -> list[str]:
    """The SKU, else the id. The oldest variant keeps a shared SKU, whatever their order."""
    ids = [one.id or one.gtin or one.name or str(n) for n, one in enumerate(variants, 1)]
    fragments = [""] * len(variants)
    taken = set()
    for n in sorted(range(len(variants)), key=lambda n: (len(ids[n]), ids[n])):
        stem = variants[n].sku or f"variant-{ids[n]}"
        spellings = (stem, f"{stem}-{ids[n]}", f"{stem}-{ids[n]}-{n}")
        fragments[n] = next((text for text in spellings if text not in taken), spellings[-1])
        taken.add(fragments[n])
    return fragments
