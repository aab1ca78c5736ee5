"""The titles that people give to columns."""

import re
from collections import defaultdict
from collections.abc import Collection, Sequence

_QUALIFIER = re.compile(r"[,(\[:*]| (?:за|per|в|in) ")
_OF_A_PRODUCT = re.compile(r"^(?:product|item) | (?:товара|товаров|продукта|продукции|позиции)$")
_STOCK = "stock|inventory|on hand|наличи|склад|остат"
_PURCHASE = re.compile(r"\b(?:cost|purchas|buy|закуп|себест)")
# Words that make another thing of a column, as in `Price (old)` and `Units in stock`.
_OTHERWISE = {
    "price": re.compile(
        r"\b(?:old|was|previous|compare|rrp|msrp|wholesale|trade|supplier|competitor|total"
        r"|shipping|стар|опт|ррц|поставщик|конкурент|доставк)"
    ),
    "amount": re.compile(rf"\b(?:gross|shipping|брутто|доставк|{_STOCK})"),
    "units": re.compile(rf"\b(?:per|{_STOCK})"),
    "name": re.compile(rf"\b(?:{_STOCK})"),
}


class Titles:
    """Each field's titles, in tiers split by `>`. A later tier serves if no earlier one does."""

    def __init__(self, **fields: str) -> None:
        self.fields = tuple(fields)
        self._meanings = {
            key(title): (field, rank)
            for field, tiers in fields.items()
            for rank, tier in enumerate(tiers.split(">"))
            for title in tier.split(",")
        }

    def candidates(self, header: Sequence[object], fields: Collection[str]) -> dict[str, list[int]]:
        """For each of these fields, the places of the titles in its best tier."""
        found: dict[str, dict[int, list[int]]] = defaultdict(lambda: defaultdict(list))
        for place, cell in enumerate(header):
            if cell != "" and (meaning := self.meaning(str(cell)[:200])) and meaning[0] in fields:
                found[meaning[0]][meaning[1]].append(place)
        return {field: tiers[min(tiers)] for field, tiers in found.items()}

    def meaning(self, title: str) -> tuple[str, int] | None:
        return self._meanings.get(key(title))


class TypedTitles(Titles):
    """People add to a title: `Цена товара, руб.` and `PRODUCT_PRICE (RUB)` are both the price."""

    def meaning(self, title: str) -> tuple[str, int] | None:
        words = " ".join(title.casefold().replace("_", " ").split())
        head = _QUALIFIER.split(words)[0].strip()
        forms = re.sub("[#№]", "no", head), _OF_A_PRODUCT.sub("", head)
        meaning = next(filter(None, map(super().meaning, forms)), None)
        field, rest = meaning[0] if meaning else "", words[len(head) :]
        if field == "price" and _PURCHASE.search(rest):
            return super().meaning("purchase price")
        return None if field in _OTHERWISE and _OTHERWISE[field].search(rest) else meaning


def key(title: str) -> str:
    return re.sub(r"[\W_]", "", title.casefold().replace("ё", "е"))


VAGUE_SIZES = "size, размер, упаковка"  # They may hold `XL`, `42` or `tin`.
PRICE_LIST = TypedTitles(
    sku="sku, variant sku, артикул, арт, article, article number, article no, vendor code, "
    "part number, part no, item number, item no, product number, product no > код, code",
    name="name, название, наименование > title, товар, product, item, номенклатура, продукт",
    category="category, категория > group, группа, раздел",
    price="price, цена > розничная цена, цена розничная, цена продажи, цена с НДС, retail price, "
    "selling price, unit price, variant price > regular price > стоимость",
    sale_price="sale price, акционная цена, цена со скидкой",
    cost="cost, себестоимость > cost price, unit cost > "
    "purchase price, закупочная цена, цена закупки, цена закупочная",
    amount="amount, вес, масса, объём, вес нетто, масса нетто, weight, net weight, volume, "
    f"фасовка, pack size > {VAGUE_SIZES}",
    units="units, unit, uom, unit of measure, единицы, единица, единица измерения, "
    "единицы измерения, ед. изм., ед. измерения, ед.",
    currency="currency, валюта",
    description="description, описание",
    brand="brand, бренд > brand name, торговая марка > марка > manufacturer, производитель",
    gtin="gtin > gtin13 > gtin14 > gtin12 > ean > ean13 > ean code > upc > upc-a > upc code > "
    "ean/upc, upc/ean, gtin/ean, ean/gtin > barcode, variant barcode, штрихкод > шк > isbn",
    mpn="mpn > manufacturer part number, mfr part number, артикул производителя > "
    "manufacturer code, код производителя > model number",
    url="url, link, ссылка, ссылка на товар",
)
CATEGORIES = TypedTitles(
    name="category, categories, category name, категория, категории, название категории, "
    "наименование категории > name, название, наименование, title"
)
