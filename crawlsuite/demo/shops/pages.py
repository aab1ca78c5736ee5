"""The part of a shop's page that is not its frame."""

import json
from collections.abc import Sequence
from html import escape
from zlib import crc32

from crawlsuite.demo.shops.catalogue import SECTIONS, Pack, Record
from crawlsuite.demo.shops.themes import Theme


def menu(theme: Theme) -> str:
    links = (
        theme.menu_link.format(href=theme.section_path.format(slug), label=label)
        for slug, label in SECTIONS.items()
    )
    return theme.menu.format("".join(links))


def home(theme: Theme, featured: Sequence[Record]) -> str:
    return f"<h1>Магазин чая</h1>{_cards(theme, featured)}"


def listing(theme: Theme, section: str, records: Sequence[Record], page: int, last: int) -> str:
    path = theme.section_path.format(section)
    return (
        theme.title.format(SECTIONS[section])
        + _cards(theme, records, theme.second_path if section == "hits" else "{}")
        + (_pager(theme, path, page, last) if last > 1 else "")
    )


def product(theme: Theme, record: Record, others: Sequence[Record]) -> str:
    trail = {"/": "Главная", theme.section_path.format(record.section): SECTIONS[record.section]}
    crumbs = "".join(theme.crumb.format(href=href, label=label) for href, label in trail.items())
    amount, units = pack_size(record.grams) if record.grams else ("", "")
    old_price = record.price and record.old_price
    detail = theme.detail.format(
        **_fields(theme, record),
        old_price=theme.old_price.format(text=_money(theme, old_price)) if old_price else "",
        element_id=crc32(record.path.encode()) % 100_000,
        image=record.image,
        amount=amount,
        units=units,
        size=size_label(record.grams),
        availability="InStock" if record.in_stock else "OutOfStock",
        stock="Есть в наличии" if record.in_stock else "Нет в наличии",
        description=escape(record.description),
        json=_product_json(record) if theme.variants and record.variants else "",
    )
    return (
        f'<div class="page-top">{theme.crumbs.format(crumbs)}'
        f"{theme.title.format(escape(record.name))}</div>"
        f'<div class="container">{_cards(theme, others[:1])}{detail}'
        f"<h2>С этим чаем покупают</h2>{_cards(theme, others[1:])}</div>"
    )


def pack_size(grams: int) -> tuple[int, str]:
    return (grams, "г") if grams % 1000 else (grams // 1000, "кг")


def packs(record: Record) -> list[Pack]:
    """Every variant, starting with the one that the page shows."""
    shown = Pack(record.sku, record.price or 0, record.grams or 0, record.in_stock)
    return [shown, *record.variants]


def size_label(grams: int | None) -> str:
    return "{} {}".format(*pack_size(grams)) if grams else ""


def _money(theme: Theme, value: float) -> str:
    digits = f"{value:,.2f}".removesuffix(".00").replace(",", "_").replace(".", ",")
    return f"{digits.replace('_', theme.thousands)} {'₽' if theme.encoding == 'utf-8' else 'руб.'}"


def _fields(theme: Theme, record: Record) -> dict[str, str]:
    text = _money(theme, record.price) if record.price else "Цена по запросу"
    price = theme.price.format(
        value=record.price or "",
        text=text,
        from_text=f"от {text}/шт" if record.price else text,
        per=f"/{size_label(record.grams)}" if record.grams else "",
    )
    sku = theme.sku.format(escape(record.sku)) if record.sku else ""
    return {"name": escape(record.name), "price": price, "sku": sku}


def _cards(theme: Theme, records: Sequence[Record], href: str = "{}") -> str:
    cards = (
        theme.card.format(href=escape(href.format(record.path)), **_fields(theme, record))
        for record in records
    )
    return f'<div class="items">{"".join(cards)}</div>'


def _pager(theme: Theme, path: str, page: int, last: int) -> str:
    """The first page, the last, and two either side of this one."""

    def link(number: int, label: object) -> str:
        query = f"?{theme.page_param}={number}" if number > 1 else ""
        return theme.pager_link.format(href=path + query, label=label)

    window = sorted({1, last, *range(max(1, page - 2), min(last, page + 2) + 1)})
    links = [f'<span class="cur">{n}</span>' if n == page else link(n, n) for n in window]
    if page < last:
        links.append(link(page + 1, ""))
    links.append(theme.pager_link.format(href=f"{path}?SHOWALL_1=1", label="Все"))
    return theme.pager.format("".join(links))


def _product_json(record: Record) -> str:
    variants = [
        {
            "id": n,
            "sku": pack.sku,
            "price": f"{pack.price:.2f}",
            "old_price": None,
            "available": pack.in_stock,
            "title": size_label(pack.grams),
        }
        for n, pack in enumerate(packs(record), 1)
    ]
    data = json.dumps({"title": record.name, "variants": variants[::-1]}, ensure_ascii=False)
    return f' data-product-json="{escape(data)}"'
