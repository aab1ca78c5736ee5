"""A model web shop's HTML."""

import json
from collections.abc import Iterable
from html import escape

from crawlsuite.demo.webshop import data
from crawlsuite.demo.webshop.stock import Ware

SHELL = """<!doctype html><html lang="en"><head><meta charset="utf-8"><title>Leafy</title></head>
<body><noscript>You need to enable JavaScript to run this app.</noscript><div id="root"></div>
<script src="/static/app.js"></script></body></html>"""
APP = """fetch("/api/view" + location.pathname).then(reply => reply.json()).then(view => {
  document.title = view.title;
  document.getElementById("root").innerHTML = view.html;
});"""
_HEADS = {
    "shopify": '<script>var Shopify = {}; Shopify.shop = "leafy.example";'
    ' Shopify.currency = {"active":"USD","rate":"1.0"};</script>',
    "woocommerce": '<meta name="generator" content="WooCommerce 9.1.2">'
    '<link rel="https://api.w.org/" href="/wp-json/">',
}


def document(kind: str, title: str, menu: dict[str, str], content: str, ware: Ware | None) -> str:
    marks = f' class="single-product postid-{ware.id}"' if ware and kind == "woocommerce" else ""
    return f"""<!doctype html><html lang="en"><head><meta charset="utf-8">
<title>{escape(title)} | Leafy</title>{_HEADS.get(kind, "")}</head><body{marks}>
<header><p class="notice">Free shipping on orders over $75.00</p><a href="/">Leafy</a>
<nav>{links(menu)}</nav><a href="/search?q=">Search</a> <a href="/account/login">Log in</a>
<a href="/cart">Cart: $0.00</a></header><main>{content}</main>
<footer><a href="/blog/">Journal</a> <a href="/calendar?month=1">Tastings</a>
<a href="/contact">Contact</a> <a href="/terms">Terms</a></footer></body></html>"""


def links(labels: dict[str, str]) -> str:
    return " ".join(f'<a href="{escape(href)}">{label}</a>' for href, label in labels.items())


def cards(wares: Iterable[Ware]) -> str:
    items = "".join(
        f'<li class="card"><a href="{ware.path}"><img src="{ware.image}" alt="">'
        f"<h3>{escape(ware.name)}</h3></a>{_price(ware)}"
        f'<a href="?add-to-cart={ware.id}">Add to cart</a></li>'
        for ware in wares
    )
    return f'<ul class="grid">{items}</ul>'


def product(kind: str, ware: Ware, origin: str, trail: dict[str, str], others: list[Ware]) -> str:
    form_data = choice = markup = ""
    if ware.larger:
        options = "".join(f'<option value="{one.id}">{one.size}</option>' for one in ware.offers)
        choice = f'<label>Size <select name="id">{options}</select></label>'
    if ware.larger and kind == "woocommerce":
        variations = escape(json.dumps(data.woocommerce_variations(ware)))
        form_data = f' class="variations_form cart" data-product_variations="{variations}"'
    if kind not in ("links", "shell"):
        described = json.dumps(data.json_ld(ware, origin, as_range=kind == "woocommerce"))
        markup = f'<script type="application/ld+json">{described}</script>'
    if kind == "shopify":
        markup += f"<script>var meta = {json.dumps(data.shopify_analytics(ware))};</script>"
    stock, button = ("In stock", "Add to cart") if ware.in_stock else ("Out of stock", "Notify me")
    return f"""<nav class="breadcrumbs">{links(trail)}</nav>{markup}
<div class="product"><div class="gallery"><img src="{ware.image}" alt="{escape(ware.name)}"></div>
<div class="summary"><h1>{escape(ware.name)}</h1>{_price(ware)}
<p class="pay-later">or 4 payments of ${ware.price / 4:.2f}</p>
<p>SKU: <span>{escape(ware.sku)}</span></p><p class="stock">{stock}</p>
<form action="/cart/add" method="post"{form_data}>{choice}<button>{button}</button></form>
<div class="description">{ware.description}</div></div></div>
<section class="related"><h2>You may also like</h2>{cards(others)}</section>"""


def _price(ware: Ware) -> str:
    old = f"<del>${ware.old_price:.2f}</del> " if ware.old_price else ""
    return f'<p class="price">{old}<span>${ware.price:.2f}</span></p>'
