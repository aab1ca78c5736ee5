"""A model web shop's addresses."""

import gzip
from collections import Counter

from aiohttp import web

from crawlsuite.demo.shops.frame import filler
from crawlsuite.demo.sitemaps import sitemap
from crawlsuite.demo.webshop import data, pages
from crawlsuite.demo.webshop.stock import DEPARTMENTS, SHELVES, Ware, make_wares, title_of

# The address of a product, and of a category.
_PATHS = {
    "shopify": ("/products/{}", "/collections/{}"),
    "woocommerce": ("/product/{}/", "/product-category/{}/"),
    "sitemap": ("/{}.html", "/{}.html"),
    "links": ("/shop/{}", "/shop/{}/"),
    "shell": ("/item/{}", "/browse/{}"),
}
KINDS = tuple(_PATHS)
_PER_PAGE = 24
_POSTS = [f"/blog/brewing-notes-{number}" for number in range(1, 13)]
_PLAIN_PAGES = ("/cart", "/search", "/account/login", "/contact", "/terms", "/blog/", *_POSTS)


class WebShop:
    """A `Site`. Changes to `products` and `has_feed` show in the next response."""

    def __init__(self, kind: str, size: int = 100, seed: int = 0, page_kb: int = 0) -> None:
        self.kind = kind
        product_path, category_path = _PATHS[kind]
        with_variants = kind not in ("links", "shell")
        self.products = make_wares(size, seed, product_path, with_variants=with_variants)
        self.has_feed = kind in ("shopify", "woocommerce")
        self.hits: Counter[str] = Counter()
        self._frame = filler(page_kb, "utf-8")
        self._paths = {
            shelf: category_path.format(shelf.rpartition("/")[2] if kind == "shopify" else shelf)
            for shelf in (*DEPARTMENTS, *SHELVES)
        }
        self._shelves = {path: shelf for shelf, path in self._paths.items()}

    def expected(self) -> set[tuple[str, str, float]]:
        """The name, SKU and price of every variant."""
        return {(ware.name, one.sku, one.price) for ware in self.products for one in ware.offers}

    async def __call__(self, request: web.BaseRequest) -> web.Response:
        self.hits[request.path_qs] += 1
        origin = f"{request.scheme}://{request.host}"
        for route in (self._feed, self._sitemap, self._product, self._other_page):
            if (response := route(request, origin)) is not None:
                return response
        return self._html("Not found", "<h1>Page not found</h1>", status=404)

    def _feed(self, request: web.BaseRequest, origin: str) -> web.Response | None:
        if not self.has_feed:
            return None
        if (self.kind, request.path) == ("shopify", "/products.json"):
            wares = self._slice(request, min(_number(request, "limit", 30), 250))
            return web.json_response({"products": [data.shopify_entry(w, origin) for w in wares]})
        if (self.kind, request.path) == ("woocommerce", "/wp-json/wc/store/v1/products"):
            wares = self._slice(request, min(_number(request, "per_page", 10), 100))
            return web.json_response([data.woocommerce_entry(ware, origin) for ware in wares])
        return None

    def _slice(self, request: web.BaseRequest, size: int) -> list[Ware]:
        end = _number(request, "page", 1) * size
        return self.products[end - size : end]

    def _sitemap(self, request: web.BaseRequest, origin: str) -> web.Response | None:
        index = "/maps/index.xml.gz" if self.kind == "sitemap" else "/sitemap.xml"
        if request.path == "/robots.txt":
            named = "" if self.kind == "links" else f"Sitemap: {origin}{index}\n"
            return web.Response(text=f"User-agent: *\nDisallow: /checkout\n{named}")
        if self.kind == "links" or not request.path.endswith((".xml", ".xml.gz")):
            return None
        products = [ware.path for ware in self.products]
        if self.kind == "sitemap":
            mixed = ["/", *self._shelves, *products, *_POSTS]
            maps = {"/maps/1.xml.gz": mixed[::2], "/maps/2.xml.gz": mixed[1::2]}
        else:
            maps = {
                "/sitemap_products_1.xml": products,
                "/sitemap_collections_1.xml": list(self._shelves),
                "/sitemap_blogs_1.xml": _POSTS,
            }
        maps[index] = list(maps)
        if request.path not in maps:
            return None
        urls = [origin + path for path in maps[request.path]]
        xml = sitemap(urls, is_index=request.path == index)
        if request.path.endswith(".gz"):
            return web.Response(body=gzip.compress(xml.encode()), content_type="application/gzip")
        return web.Response(text=xml, content_type="application/xml")

    def _product(self, request: web.BaseRequest, origin: str) -> web.Response | None:
        path = request.path.removeprefix("/api/view") if self.kind == "shell" else request.path
        ware = next((ware for ware in self.products if ware.path == path), None)
        if ware is None:
            return None
        if self.kind == "shell" and path == request.path:
            return web.Response(text=pages.SHELL, content_type="text/html")
        trail = {"/": "Home"} | self._menu(ware.shelf.partition("/")[0], ware.shelf)
        others = [other for other in self.products[:5] if other is not ware][:4]
        content = pages.product(self.kind, ware, origin, trail, others)
        if self.kind == "shell":
            return web.json_response({"title": ware.name, "html": content})
        return self._html(ware.name, content, ware=ware)

    def _other_page(self, request: web.BaseRequest, origin: str) -> web.Response | None:
        path = request.path
        if path == "/":
            return self._html("Home", f"<h1>New this week</h1>{pages.cards(self.products[-8:])}")
        if path in self._shelves:
            return self._category(request, self._shelves[path])
        if path == "/calendar":
            later = {f"/calendar?month={_number(request, 'month', 1) + 1}": "Next month"}
            return self._html("Tastings", f"<h1>Tastings</h1>{pages.links(later)}")
        if path in _PLAIN_PAGES:
            title = title_of(path.strip("/"))
            return self._html(title, f"<h1>{title}</h1><p>Good tea need not cost $20.00.</p>")
        if (self.kind, path) == ("shell", "/static/app.js"):
            return web.Response(text=pages.APP, content_type="text/javascript")
        return None

    def _category(self, request: web.BaseRequest, shelf: str) -> web.Response:
        title = title_of(shelf)
        wares = [ware for ware in self.products if ware.shelf.startswith(shelf)]
        if shelf in DEPARTMENTS:
            below = pages.links(self._menu(*(f"{shelf}/{name}" for name in DEPARTMENTS[shelf])))
            return self._html(title, f"<h1>{title}</h1>{below}{pages.cards(wares[:4])}")
        number, last = _number(request, "page", 1), max(1, -(-len(wares) // _PER_PAGE))
        end = min(number, last) * _PER_PAGE  # Past the end, the last page is shown again.
        pager = {f"{request.path}?page={n}": str(n) for n in range(1, last + 1)}
        if number < last or self.kind == "links":
            pager[str(request.rel_url.update_query(page=number + 1))] = "Next"
        choices = (("roast", "dark"), ("origin", "kenya"), ("filter.price", "20"), ("sort", "name"))
        filters = {str(request.rel_url.extend_query([pair])): pair[1] for pair in choices}
        return self._html(
            title,
            f"<h1>{title}</h1><aside>{pages.links(filters)}</aside>"
            f"{pages.cards(wares[end - _PER_PAGE : end])}"
            f'<nav class="pagination">{pages.links(pager)}</nav>',
        )

    def _menu(self, *shelves: str) -> dict[str, str]:
        return {self._paths[shelf]: title_of(shelf) for shelf in shelves}

    def _html(
        self, title: str, content: str, status: int = 200, ware: Ware | None = None
    ) -> web.Response:
        html = pages.document(self.kind, title, self._menu(*DEPARTMENTS), content, ware)
        for end, extra in zip(("</head>", "</header>", "</footer>"), self._frame, strict=True):
            html = html.replace(end, extra + end, 1)
        return web.Response(text=html, status=status, content_type="text/html")


def _number(request: web.BaseRequest, name: str, default: int) -> int:
    value = request.query.get(name, "")
    return max(1, int(value)) if value.isdecimal() else default
