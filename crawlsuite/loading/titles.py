"""The titles that people give to columns."""

import re
from collections import defaultdict
from collections.abc import Sequence

_QUALIFIER = re.compile(r"[,(\[:*]| (?:за|per|в|in) ")
_OF_A_PRODUCT = re.compile(r"^(?:product|item) | (?:товара|товаров|продукта|продукции|позиции)$")


class Titles:
    """Each column's titles, in tiers split by `>`. A later tier serves if no earlier one does."""

    def __init__(self, **columns: str) -> None:
        self._meanings = {
            _key(title): (column, rank)
            for column, tiers in columns.items()
            for rank, tier in enumerate(tiers.split(">"))
            for title in tier.split(",")
        }

    def known(self, cells: Sequence[object]) -> dict[str, list[tuple[int, int]]]:
        """For each column, the rank and place of the cells that name it."""
        found = defaultdict(list)
        for place, cell in enumerate(cells):
            if cell != "" and (meaning := self._meanings.get(_key(str(cell)[:200]))):
                found[meaning[0]].append((meaning[1], place))
        return found

    def locate(self, header: Sequence[object]) -> dict[str, int]:
        places = {}
        for column, candidates in self.known(header).items():
            best, *rivals = (place for rank, place in candidates if rank == min(candidates)[0])
            if rivals:
                both = f"{header[best]!r} and {header[rivals[0]]!r}"
                raise ValueError(f"has two columns for {column}: {both}. Rename one.")
            places[column] = best
        return places


def _key(title: str) -> str:
    """`Цена товара, руб.` and `PRODUCT_PRICE (RUB)` come down to `цена` and `price`."""
    words = " ".join(title.casefold().replace("ё", "е").replace("_", " ").split())
    return re.sub(r"\W", "", _OF_A_PRODUCT.sub("", _QUALIFIER.split(words)[0].strip()))


PRICE_LIST = {
    "sku": "sku, артикул, арт, article, article number, vendor code, part number, "
    "item number, item no, item # > код, code",
    "name": "name, название, наименование > title, товар, product, item, номенклатура, продукт",
    "category": "category, категория > group, группа, раздел",
    "price": "price, цена > розничная цена, цена розничная, цена продажи, цена с НДС, "
    "retail price, unit price > стоимость",
    "amount": "amount, вес, масса, объём, вес нетто, масса нетто, weight, net weight, volume, "
    "фасовка, pack size > size, размер, упаковка > количество, кол-во, quantity, qty",
    "units": "units, unit, uom, unit of measure, единицы, единица, единица измерения, "
    "единицы измерения, ед. изм., ед. измерения, ед.",
    "currency": "currency, валюта",
    "description": "description, описание",
    "brand": "brand, бренд > brand name, торговая марка > марка > manufacturer, производитель",
    "gtin": "gtin > gtin13 > gtin14 > gtin12 > ean > ean13 > ean code > upc > upc-a > upc code > "
    "ean/upc, upc/ean, gtin/ean, ean/gtin > barcode, штрихкод > шк > isbn",
    "mpn": "mpn > manufacturer part number, mfr part number, артикул производителя > "
    "manufacturer code, код производителя > model number",
}
BENCHMARKS = Titles(
    **PRICE_LIST,
    cost="cost, себестоимость > cost price, unit cost > "
    "purchase price, закупочная цена, цена закупки, цена закупочная",
)
PRODUCTS = Titles(**PRICE_LIST, url="url, link, ссылка, ссылка на товар")
CATEGORIES = Titles(
    name="category, categories, category name, категория, категории, название категории, "
    "наименование категории > name, название, наименование, title"
)
