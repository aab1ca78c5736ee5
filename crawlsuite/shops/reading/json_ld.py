"""Products, variants and offers in a page's JSON-LD."""

import re
from collections.abc import Sequence
from dataclasses import replace

from crawlsuite.extract.currencies import currency_code
from crawlsuite.extract.gtins import GTIN_KEYS, read_gtin
from crawlsuite.extract.json_values import Thing, linked_things, objects
from crawlsuite.extract.markup import Document, attribute
from crawlsuite.extract.prices import plain_price
from crawlsuite.extract.stock import read_stock
from crawlsuite.shops.reading.claims import Claim, image_urls, load_json, words_in

_SOURCE = "JSON-LD"
_PRODUCT_TYPE = re.compile(r"\b(?:(?:Individual)?Product(?:Group|Model)?|Book|Vehicle)\b", re.I)
_FORMER = re.compile(r"ListPrice|Strikethrough|MSRP|SRP")
_CHARGE = re.compile(r"ChargeSpecification|Installment|Downpayment|Fee")
_SECOND_HAND = re.compile(r"used|refurbished|damaged", re.IGNORECASE)
_VARIANT_ID = re.compile(r"[?&]variant=(\d+)")
_OPTIONS = ("size", "color", "material", "pattern")
_MAX_THINGS = 2000


def page_things(page: Document) -> list[Thing]:
    scripts = (s.text() for s in page.tree.tags("script") if "ld+json" in attribute(s, "type"))
    things = linked_things(objects(load_json(text)) or _salvage(text) for text in scripts)
    return things[:_MAX_THINGS]


def from_json_ld(things: list[Thing], local: Sequence[str] = ()) -> list[Claim]:
    """Of offers in several currencies, those in a `local` one come first."""
    known = {str(thing["@id"]): thing for thing in things if "@id" in thing}

    unclaimed = dict(known)  # An offer or a variant is one product's. That keeps the work linear.

    def resolved(thing: Thing) -> Thing:
        links = {}
        for key in ("brand", "isVariantOf", "offers", "hasVariant"):
            find = known.get if key in ("brand", "isVariantOf") else unclaimed.pop
            if found := [find(str(one.get("@id")), {}) | one for one in objects(thing.get(key))]:
                links[key] = found
        return thing | links

    linked = [resolved(thing) for thing in things if _PRODUCT_TYPE.search(str(thing.get("@type")))]
    return [_product(thing, local) for thing in _grouped(linked)]


def _grouped(products: list[Thing]) -> list[Thing]:
    """Variants that each name their group become one product that lists them."""
    groups: dict[str, Thing] = {}
    for thing in products:
        parent = next(iter(objects(thing.get("isVariantOf"))), {})
        if key := words_in(parent, "@id", "productGroupID", "name"):
            shared = {name: thing.get(name) for name in ("name", "brand", "image", "description")}
            group = groups.setdefault(key, shared | parent | {"hasVariant": []})
            group["hasVariant"].append(thing)
    return [
        *groups.values(),
        *(
            thing
            for thing in products
            if words_in(thing, "@id", "productGroupID") not in groups
            and words_in(thing.get("isVariantOf"), "@id", "productGroupID", "name") not in groups
        ),
    ]


def _product(thing: Thing, local: Sequence[str]) -> Claim:
    name = words_in(thing, "name")
    offers, excluded = _offers(thing, local)
    models = [_variant(model, name, local) for model in objects(thing.get("hasVariant"))]
    offers = models if any(model.price for model in models) else offers or models
    first = next((offer for offer in offers if offer.price), offers[0] if offers else Claim(""))
    alike = [offer for offer in offers if offer.currency in (first.currency, None)]
    # Offers of one article are its sellers.
    articles = {(one.sku, one.gtin, one.id, (models and one.name) or None) for one in alike}
    has_variants = len(articles) > 1 or (offers is models and "hasVariant" in thing)
    return Claim(
        _SOURCE,
        name=name,
        sku=words_in(thing, "sku", "productID") or first.sku,
        gtin=_gtin(thing) or first.gtin,
        mpn=words_in(thing, "mpn") or first.mpn,
        brand=_brand(thing) or first.brand,
        price=first.price,
        regular_price=first.regular_price,
        currency=first.currency,
        availability="InStock"
        if any(one.availability == "InStock" for one in offers)
        else first.availability,
        description=words_in(thing, "description"),
        category=words_in(thing.get("category"), "name"),
        images=image_urls(thing.get("image")),
        variants=alike if has_variants else [],
        offers=offers,
        excluded=excluded,
    )


def _variant(model: Thing, group_name: str | None, local: Sequence[str]) -> Claim:
    offer = next(iter(_offers(model, local)[0]), Claim(_SOURCE))
    options = " / ".join(filter(None, (words_in(model.get(key), "name") for key in _OPTIONS)))
    rest = (words_in(model, "name") or "").removeprefix(group_name or "").strip(" -–—,:|")
    # Markup often declares only some of the options that the variant's name spells out.
    is_fuller = rest != words_in(model, "name") and len(rest) > len(options)
    return replace(
        offer,
        name=(rest if is_fuller else options or rest) or None,
        sku=words_in(model, "sku") or offer.sku,
        gtin=_gtin(model) or offer.gtin,
        mpn=words_in(model, "mpn") or offer.mpn,
        brand=_brand(model),
        id=offer.id or _variant_id(model),
    )


def _offers(thing: Thing, local: Sequence[str]) -> tuple[list[Claim], set[float]]:
    """The offers that are open to any visitor, and the prices of those that are not."""
    offers = [
        outer | inner
        for outer in objects(thing.get("offers") or thing.get("Offers"))
        for inner in objects(outer.get("offers")) or [outer]
    ]
    public = [offer for offer in offers if not _is_conditional(offer)]
    # A second-hand shop has no other kind.
    new = [one for one in public if not _SECOND_HAND.search(str(one.get("itemCondition")))]
    claims = sorted(map(_offer, new or public), key=lambda claim: claim.currency not in local)
    terms = [one for offer in offers for one in objects(offer.get("priceSpecification"))]
    others = {plain_price(one.get("price")) for one in (*offers, *filter(_is_conditional, terms))}
    return claims, set(filter(None, others - {claim.price for claim in claims}))


def _offer(offer: Thing) -> Claim:
    terms = [one for one in objects(offer.get("priceSpecification")) if not _is_conditional(one)]
    former = [one for one in terms if _FORMER.search(str(one.get("priceType")))]
    current = sorted(
        (one for one in terms if not _FORMER.search(str(one.get("priceType")))),
        key=lambda one: (one.get("valueAddedTaxIncluded") is False, "referenceQuantity" in one),
    )
    priced = next((one for one in (offer, *current) if plain_price(one.get("price"))), offer)
    item = offer | next(iter(objects(offer.get("itemOffered"))), {})
    currencies = (words_in(one, "priceCurrency") for one in (priced, offer, *current))
    return Claim(
        _SOURCE,
        name=words_in(item, "name"),
        sku=words_in(item, "sku"),
        gtin=_gtin(item),
        mpn=words_in(item, "mpn"),
        id=_variant_id(offer),
        price=plain_price(priced.get("price")) or plain_price(offer.get("lowPrice")),
        regular_price=plain_price(words_in(former, "price")),
        currency=next(filter(None, map(currency_code, currencies)), None),
        availability=read_stock(words_in(offer.get("availability"), "@id") or ""),
    )


def _is_conditional(terms: Thing) -> bool:
    """For members or for a bulk order, or a charge that is no price at all."""
    least = plain_price(words_in(terms.get("eligibleQuantity"), "minValue")) or 1
    kind = f"{terms.get('@type')} {terms.get('priceComponentType')}"
    return bool(terms.get("validForMemberTier") or least > 1 or _CHARGE.search(kind))


def _gtin(thing: Thing) -> str | None:
    return next(filter(None, (read_gtin(words_in(thing, key)) for key in GTIN_KEYS)), None)


def _brand(thing: Thing) -> str | None:
    return words_in(thing.get("brand"), "name") or words_in(thing.get("manufacturer"), "name")


def _variant_id(thing: Thing) -> str | None:
    match = _VARIANT_ID.search(words_in(thing, "url") or "")
    return match[1] if match else None


def _salvage(text: str) -> list[Thing]:
    """The plain fields of a Product whose JSON cannot be mended, as with a quote in its text."""

    def value(key: str) -> str | None:
        match = re.search(rf'"{key}"\s*+:\s*+(?:"([^"]*+)"\s*+[,}}]|([\d.]++))', text)
        return match and (match[1] or match[2])

    offer = {key: value(key) for key in ("price", "priceCurrency", "availability")}
    fields = ("@type", "name", "sku", "mpn", "brand", *GTIN_KEYS)
    return [{key: value(key) for key in fields} | {"offers": offer}]
