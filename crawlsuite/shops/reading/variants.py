"""A product for each variant that a page tells of."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from crawlsuite.extract.markup import Document
from crawlsuite.items import Product
from crawlsuite.shops.reading.claims import Claim
from crawlsuite.shops.reading.view import likeness
from crawlsuite.shops.variants import Lineup, expand


def with_variants(page: Document, shown: Product, claims: Sequence[Claim]) -> list[Product]:
    marked_up = _marked_up(shown, claims)
    lineup = next((one for one in claims if isinstance(one, Lineup) and _is_of(one, shown)), None)
    if lineup and lineup.id:
        # Where a product has no SKU, its software may give the id for one in markup.
        sku = lineup.sku if shown.sku == lineup.id else shown.sku
        shown = replace(shown, platform_id=lineup.id, sku=sku)
    if lineup and lineup.variants:
        lineup = replace(lineup, variants=_completed(lineup.variants, marked_up))
    elif len(marked_up) > 1:
        lineup = Lineup(marked_up[0].source, variants=marked_up)
    else:  # The last of its siblings keeps its options.
        return [replace(shown, variant=marked_up[0].name if marked_up else None)]
    priced_alike = [one for one in lineup.variants if one.price == shown.price]
    if shown.price and not priced_alike:
        return [shown]  # The variants' prices are stale, or in another currency.
    printed = shown.sku
    if shown.price and all(one.sku != shown.sku for one in priced_alike):
        # Markup often names the first variant's SKU, whichever one the page prices.
        shown = replace(shown, sku=None, gtin=shown.gtin if len(lineup.variants) == 1 else None)
    products = expand(replace(shown, url=page.url), lineup)
    are_bare_offers = not any(one.name or one.id or one.gtin for one in lineup.variants)
    if printed and are_bare_offers and all(one.sku != printed for one in products):
        products[0].sku = printed  # A visitor sees only the product's own, and looks for that.
    return products


def _is_of(lineup: Lineup, shown: Product) -> bool:
    return not lineup.name or likeness(lineup.name, shown.name or "") > 0.5


def _marked_up(shown: Product, claims: Sequence[Claim]) -> list[Claim]:
    """The variants in markup, each named by its options alone."""
    lists = (claim.variants for claim in reversed(claims) if not isinstance(claim, Lineup))
    return [
        replace(one, name=(one.name or "").removeprefix(shown.name or "").strip(" -–—,/|:") or None)
        for one in max(lists, key=len, default=[])
        if one.price
    ]


def _completed(variants: list[Claim], marked_up: list[Claim]) -> list[Claim]:
    """Markup may know the stock and the codes that the software's own list leaves out."""
    counts = Counter(one.sku for one in variants)
    by_sku = {one.sku: one for one in marked_up if one.sku and counts[one.sku] == 1}
    by_id = {one.id: one for one in marked_up if one.id}
    twins = (by_id.get(one.id or "") or by_sku.get(one.sku or "") or one for one in variants)
    return [
        replace(
            one,
            gtin=one.gtin or twin.gtin,
            mpn=one.mpn or twin.mpn,
            availability=one.availability or twin.availability,
        )
        for one, twin in zip(variants, twins, strict=True)
    ]
