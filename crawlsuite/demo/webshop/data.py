"""A model web shop's products as programs read them."""

from html import escape
from typing import Any

from crawlsuite.demo.webshop.stock import Ware, title_of


def shopify_entry(ware: Ware, origin: str) -> dict[str, Any]:
    variants = [
        {
            "id": offer.id,
            "title": offer.size if ware.larger else "Default Title",
            "sku": offer.sku,
            "price": f"{offer.price:.2f}",
            "compare_at_price": ware.old_price and f"{offer.price * 1.25:.2f}",
            "available": ware.in_stock,
            "grams": 640,  # With the box.
        }
        for offer in ware.offers
    ]
    return {
        "id": ware.id,
        "title": ware.name,
        "handle": ware.path.rpartition("/")[2],
        "body_html": ware.description,
        "product_type": title_of(ware.shelf),
        "variants": variants,
        "images": [{"src": origin + ware.image}],
    }


def shopify_analytics(ware: Ware) -> dict[str, Any]:
    """All that some themes put in a page: it does not tell the stock."""
    variants = [
        {
            "id": offer.id,
            "price": round(offer.price * 100),
            "public_title": offer.size if ware.larger else None,
            "sku": offer.sku,
        }
        for offer in ware.offers
    ]
    return {"product": {"id": ware.id, "variants": variants}}


def woocommerce_entry(ware: Ware, origin: str) -> dict[str, Any]:
    cents = [str(round(offer.price * 100)) for offer in ware.offers]
    span = {"min_amount": cents[0], "max_amount": cents[-1]}
    return {
        "id": ware.id,
        "name": escape(ware.name),
        "type": "variable" if ware.larger else "simple",
        "permalink": origin + ware.path,
        "sku": ware.sku,
        "description": ware.description,
        "prices": {
            "price": cents[0],
            "regular_price": str(round((ware.old_price or ware.price) * 100)),
            "price_range": span if ware.larger else None,
            "currency_code": "USD",
            "currency_minor_unit": 2,
        },
        "images": [{"src": origin + ware.image}],
        "categories": [{"name": title_of(ware.shelf)}],
        "variations": [{"id": offer.id} for offer in ware.offers if ware.larger],
        "is_in_stock": ware.in_stock,
    }


def woocommerce_variations(ware: Ware) -> list[dict[str, Any]]:
    return [
        {
            "variation_id": offer.id,
            "attributes": {"attribute_size": offer.size},
            "sku": offer.sku,
            "display_price": offer.price,
            "is_in_stock": ware.in_stock,
        }
        for offer in ware.offers
    ]


def json_ld(ware: Ware, origin: str, *, as_range: bool) -> dict[str, Any]:
    """`as_range` gives variants as WooCommerce does, by their lowest and highest price."""
    stock = "InStock" if ware.in_stock else "OutOfStock"
    terms = {"priceCurrency": "USD", "availability": f"https://schema.org/{stock}"}
    offers: list[dict[str, Any]] = [
        {"@type": "Offer", "sku": offer.sku, "price": f"{offer.price:.2f}", **terms}
        | ({"name": offer.size} if ware.larger else {})
        for offer in ware.offers
    ]
    if as_range and ware.larger:
        span = {"lowPrice": ware.price, "highPrice": ware.larger[-1].price}
        offers = [{"@type": "AggregateOffer", **span, **terms}]
    return {
        "@context": "https://schema.org",
        "@type": "Product",
        "name": ware.name,
        "sku": ware.sku,
        "url": origin + ware.path,
        "image": origin + ware.image,
        "offers": offers,
    }
