"""A small shop that a test can change in any way, and break in many."""

import json
import random
from dataclasses import dataclass, field
from html import escape
from urllib.parse import parse_qs, urlsplit

from tests.shops.offline import SITE

THINGS = """kettle teapot strainer whisk caddy tray scoop timer cosy trivet flask mug saucer jug
spoon tongs infuser samovar warmer grinder scale canister coaster napkin apron basket bowl ladle
sieve carafe"""
STYLES = "copper walnut enamel bamboo linen marble pewter glass rattan ceramic slate"
SECTIONS = ("brewing", "serving", "storing")
NOTICE = "<title>Maintenance</title><h1>We will be back soon</h1>"


@dataclass(eq=False)
class Ware:
    number: int
    name: str
    path: str
    price: float | None
    sku: str | None
    section: str
    is_listed: bool = True
    variants: dict[str, str | None] = field(default_factory=dict)  # Each colour's SKU.


class ModelShop:
    """`overrides` maps a path to its answer. `hook` may answer for any path."""

    def __init__(self, size=18, *, has_sitemap=True, has_skus=True, has_markup=True):
        self.has_sitemap, self.has_skus, self.has_markup = has_sitemap, has_skus, has_markup
        self.currency, self.per_page, self.folder = "EUR", 4, "/product"
        self.overrides, self.hook, self.extra = {}, None, ""
        self.served = set()
        self.states_counts = self.has_side_box = False
        self.wares, self.dropped, self._made, self._random = [], [], 0, random.Random(0)
        for _ in range(size):
            self.add()

    def add(self):
        number = self._made = self._made + 1
        things, styles = THINGS.split(), STYLES.split()
        name = f"{styles[number % len(styles)]} {things[number % len(things)]}".capitalize()
        path = f"{self.folder}/{name.lower().replace(' ', '-')}"
        sku = f"W{1000 + 7 * number}" if self.has_skus else None
        ware = Ware(number, name, path, 10.5 + number, sku, SECTIONS[number % len(SECTIONS)])
        self.wares.append(ware)
        return ware

    def __call__(self, target, cookies):
        self.served.add(target)
        if target in self.overrides:
            return self.overrides[target]
        if self.hook and (answer := self.hook(target, cookies)) is not None:
            return answer
        return self.answer(target)

    def answer(self, target):
        url = urlsplit(target)
        listed = [ware for ware in self.wares if ware.is_listed]
        if url.path == "/":
            return self.frame("Home", f"<h1>Welcome</h1>{self.cards(listed[:3])}")
        if url.path == "/sitemap.xml" and self.has_sitemap:
            return sitemap(ware.path for ware in listed)
        if (section := url.path.removeprefix("/category/")) in SECTIONS:
            number = int(parse_qs(url.query).get("page", [1])[0])
            return self.listing(section, [w for w in listed if w.section == section], number)
        return next((self.page(ware) for ware in self.wares if ware.path == url.path), 404)

    def listing(self, section, wares, number):
        pages = range(1, -(-len(wares) // self.per_page) + 1)
        pager = " ".join(f'<a href="/category/{section}?page={n}">{n}</a>' for n in pages)
        shown = wares[(number - 1) * self.per_page : number * self.per_page]
        stated = f'<p class="count">{len(wares)} products</p>' * self.states_counts
        main = f'<h1>{section}</h1>{stated}{self.cards(shown)}<div class="pagination">{pager}</div>'
        return self.frame(section, main)

    def page(self, ware):
        offer = {"@type": "Offer", "price": ware.price, "priceCurrency": self.currency}
        data = {"@type": "Product", "name": ware.name, "sku": ware.sku, "offers": offer}
        if ware.variants:
            variants = [
                data | {"name": f"{ware.name} - {colour}", "color": colour, "sku": sku}
                for colour, sku in ware.variants.items()
            ]
            data = {"@type": "ProductGroup", "name": ware.name, "hasVariant": variants}
        head = f'<script type="application/ld+json">{json.dumps(data)}</script>'
        sku = f'<p>SKU: <span class="sku">{ware.sku}</span></p>' * bool(
            ware.sku and not ware.variants
        )
        main = (
            f'<div class="product"><h1>{escape(ware.name)}</h1>{sku}{self.price(ware)}'
            f'<button>Add to cart</button><img src="/img/{ware.number}.jpg">'
            f'<div class="description">Our design number {ware.number}, made by hand.</div></div>'
        )
        return self.frame(ware.name, main, head * self.has_markup)

    def cards(self, wares):
        cards = (
            f'<li class="card"><a class="item" href="{w.path}">{escape(w.name)}</a> '
            f"{self.price(w)}</li>"
            for w in wares
        )
        return f'<ul class="products">{"".join(cards)}</ul>'

    def price(self, ware):
        return f'<span class="price">{ware.price:.2f} {self.currency}</span>' if ware.price else ""

    def frame(self, title, main, head=""):
        menu = " ".join(f'<a class="cat" href="/category/{name}">{name}</a>' for name in SECTIONS)
        side = ""
        if self.has_side_box:
            lucky = self._random.sample([ware for ware in self.wares if ware.is_listed], 2)
            side = f"<aside><h3>Featured</h3>{self.cards(lucky)}</aside>"
        return (
            f'<html lang="en"><head><title>{escape(title)}</title>{head}</head><body>'
            f'<header><a href="/">Tableware</a>{self.extra}<nav>{menu}</nav></header>{side}'
            f"<main>{main}</main><footer>Fine tableware since 1998.</footer></body></html>"
        )

    def prices(self):
        """What a right crawl stores, by page."""
        return {SITE + ware.path: ware.price for ware in self.wares if ware.price}


def sitemap(paths):
    return f"<urlset>{''.join(f'<url><loc>{SITE}{path}</loc></url>' for path in paths)}</urlset>"
