"""A model shop that can be changed while it serves."""

from collections import Counter
from collections.abc import Callable, Iterable
from math import ceil

from aiohttp import web

from crawlsuite.demo.shops import pages
from crawlsuite.demo.shops.catalogue import SECTIONS, Record, stock
from crawlsuite.demo.shops.frame import filler
from crawlsuite.demo.shops.themes import THEMES
from crawlsuite.demo.sitemaps import sitemap
from crawlsuite.items import Product

NAMES = tuple(THEMES)
_ROBOTS = "User-agent: *\nDisallow: /personal/\n{rules}Sitemap: {{base_url}}/sitemap.xml\n"
_NO_PAGINATION = "Disallow: /*PAGEN\nDisallow: /*?page=\n"


class Shop:
    """A `Site`. `size` counts product pages; the thirteenth has no price."""

    def __init__(
        self,
        name: str,
        size: int = 40,
        seed: int = 0,
        page_kb: int = 0,
        per_page: int | None = None,
        *,
        forbid_pagination: bool = False,
    ) -> None:
        self.name = name
        self.theme = theme = THEMES[name]
        self.products = stock(name, size, seed, theme.product_path, variants=theme.variants)
        self.per_page = per_page or min(48, max(3, size // 20))
        # "{base_url}" in it stands for the address that the shop is served at.
        self.robots = _ROBOTS.format(rules=_NO_PAGINATION if forbid_pagination else "")
        self.hits: Counter[str] = Counter()
        self.faults: dict[str, int] = {}
        self.rewrite: Callable[[str], str] | None = None
        self._positions: dict[str, int] = {}
        self._sections = {theme.section_path.format(slug): slug for slug in SECTIONS}
        head, header, footer = filler(page_kb, theme.encoding)
        self._top = self._encode(
            f"{head}</head><body><header><nav>{pages.menu(theme)}{header}</nav></header><main>"
        )
        self._bottom = self._encode(f"</main><footer>{footer}</footer></body></html>")

    async def __call__(self, request: web.BaseRequest) -> web.Response:
        self.hits[request.path_qs] += 1
        if status := self.faults.get(request.path_qs):
            return web.Response(status=status, text=f"Error {status}")
        base_url, path = f"{request.scheme}://{request.host}", request.path
        if path == "/robots.txt":
            return web.Response(text=self.robots.replace("{base_url}", base_url))
        if path == "/sitemap.xml":
            return _sitemap(base_url, ["/sitemap-catalog.xml"], is_index=True)
        if path == "/sitemap-catalog.xml":
            listed = [record.path for record in self.products if record.listed]
            return _sitemap(base_url, ["/", *self._sections, *listed])
        if path == "/":
            return self._page(pages.home(self.theme, self._listed_from(0)), base_url + path)
        if path in self._sections:
            return self._listing(base_url, path, request.query.get(self.theme.page_param, "1"))
        position = self._find(path.removeprefix(self.theme.second_path.partition("{")[0]))
        if position is None:
            return self._page("<h1>Страница не найдена</h1>", base_url + path, status=404)
        record = self.products[position]
        content = pages.product(self.theme, record, self._listed_from(position + 1))
        return self._page(content, base_url + record.path)

    def expected(self, base_url: str) -> list[Product]:
        """What a right crawl yields, under canonical addresses: all that is listed and priced."""
        return [
            item
            for record in self.products
            if record.listed
            for item in self._items(record, base_url.rstrip("/"))
            if item.price
        ]

    def _items(self, record: Record, base_url: str) -> Iterable[Product]:
        has_variants = self.theme.variants and record.variants
        for n, pack in enumerate(pages.packs(record)[: None if has_variants else 1], 1):
            fragment = f"#{pack.sku or f'variant-{n}'}" if has_variants else ""
            amount, units = pages.pack_size(pack.grams) if pack.grams else (1, "шт")
            yield Product(
                url=base_url + record.path + fragment,
                name=record.name,
                variant=pages.size_label(pack.grams) if has_variants else None,
                sku=pack.sku,
                platform_id=str(n) if has_variants else None,
                price=pack.price,
                regular_price=record.old_price if pack.price == record.price else None,
                currency="RUB",
                availability="InStock" if pack.in_stock else "OutOfStock",
                category=f"Главная / {SECTIONS[record.section]}",
                amount=amount,
                units=units,
                size_known=bool(pack.grams),
                description=record.description,
                images=[base_url + record.image],
            )

    def _find(self, path: str) -> int | None:
        """The index is checked on each use, as `products` may have changed."""
        position = self._positions.get(path, len(self.products))
        if position >= len(self.products) or self.products[position].path != path:
            self._positions = {record.path: n for n, record in enumerate(self.products)}
        return self._positions.get(path)

    def _listed_from(self, position: int) -> list[Record]:
        return [record for record in self.products[position : position + 4] if record.listed]

    def _listing(self, base_url: str, path: str, asked_for: str) -> web.Response:
        section = self._sections[path]
        if section == "hits":
            records = [record for record in self.products if record.hit and record.listed]
        else:
            records = [r for r in self.products if r.section == section and r.listed]
        last = max(1, ceil(len(records) / self.per_page))
        page = int(asked_for) if asked_for.isdecimal() else 1
        if not 1 <= page <= last:
            page = 1  # As Bitrix does.
        shown = records[(page - 1) * self.per_page : page * self.per_page]
        return self._page(pages.listing(self.theme, section, shown, page, last), base_url + path)

    def _page(self, content: str, canonical: str, status: int = 200) -> web.Response:
        encoding = self.theme.encoding
        start = (
            f'<!DOCTYPE html><html lang="ru"><head><meta charset="{encoding}">'
            f'<title>Магазин чая {self.name}</title><link rel="canonical" href="{canonical}">'
        )
        body = b"".join((self._encode(start), self._top, self._encode(content), self._bottom))
        if self.rewrite:
            body = self._encode(self.rewrite(body.decode(encoding)))
        return web.Response(body=body, status=status, content_type="text/html", charset=encoding)

    def _encode(self, html: str) -> bytes:
        return html.encode(self.theme.encoding, "xmlcharrefreplace")


def _sitemap(base_url: str, paths: Iterable[str], *, is_index: bool = False) -> web.Response:
    xml = sitemap([base_url + path for path in paths], is_index=is_index)
    return web.Response(text=xml, content_type="application/xml")
