"""How a file lays out its products: a row for each, or as a shop platform exports them."""

import re
from collections.abc import Iterable, Mapping, Sequence
from typing import ClassVar

from selectolax.lexbor import LexborHTMLParser

from crawlsuite.extract.cells import Cell, as_text, tidied
from crawlsuite.extract.markup import text_of
from crawlsuite.items import Product
from crawlsuite.loading.titles import CATEGORIES, PRICE_LIST, Titles, key
from crawlsuite.shops.sizes import variant_sizes
from crawlsuite.storage.details import OPTIONS

Cells = dict[str, Cell]  # By field, without the blank ones.


class Layout:
    """A person's own list, with a row for each product."""

    name: ClassVar[str | None] = None
    titles: ClassVar[Titles] = PRICE_LIST
    marks: ClassVar[Sequence[str]] = ()  # Its header has a title from each of these lists.
    own_fields: ClassVar[Sequence[str]] = ()  # Those that tie its rows together.
    other_rows: ClassVar[str] = ""  # What the rows are that hold no product.
    imported_fields: ClassVar[Sequence[str]] = ()  # Those that a file of new prices has to repeat.

    def __init__(self, rows: Iterable[Cells]) -> None:
        """A layout may look through all rows first, since a sorted file has them in any order."""

    @classmethod
    def fits(cls, header: Sequence[Cell]) -> bool:
        keys = {key(str(cell)[:200]) for cell in header}
        return all(keys.intersection(map(key, titles.split(","))) for titles in cls.marks)

    def product(self, row: Cells) -> Cells | None:
        """The row with all that other rows say of it, or None if it is no product."""
        return row

    def shop_key(self, row: Cells) -> str | None:
        """What the shop's import finds this row's product by."""
        return None

    def shop_row(self, row: Cells, untidy: Mapping[str, str]) -> dict[str, str]:
        """As the shop wrote it, since to the shop an option with another space is a new one."""
        cells = {field: as_text(cell) for field, cell in _picked(row, self.imported_fields).items()}
        # A space before a quotation mark shifts the cells of a row that is read as written.
        return cells | {
            f: untidy[f]
            for f in cells.keys() & untidy.keys()
            if tidied(untidy[f]) == tidied(cells[f])
        }


class Categories(Layout):
    titles = CATEGORIES


class GoogleMerchant(Layout):
    name = "a Google Merchant feed"
    titles = Titles(
        sku="id",
        name="title",
        price="price",
        sale_price="sale price",
        sale_period="sale price effective date",
        cost="cost of goods sold",
        amount="unit pricing measure",
        category="product type",
        description="description",
        brand="brand",
        gtin="gtin",
        mpn="mpn",
        url="link",
    )
    marks = (
        "id",
        "title",
        "price",
        "image link, availability, condition, google product category, shipping weight, "
        "unit pricing measure, sale price effective date, link",
    )
    own_fields = ("sale_period",)

    @classmethod
    def fits(cls, header: Sequence[Cell]) -> bool:
        """A list with a column that no feed has is somebody's own."""
        foreign = PRICE_LIST.candidates(header, ["sku", "units", "category", "currency"])
        return super().fits(header) and not foreign

    def product(self, row: Cells) -> Cells | None:
        starts, _, ends = as_text(row.pop("sale_period", "")).partition("/")
        return row | _filled({"sale_starts": starts, "sale_ends": ends})


class Shopify(Layout):
    """A row for each variant and each further image. Only a product's first has its title."""

    name = "a Shopify export"
    titles = Titles(
        handle="handle, url handle",
        sku="variant sku, sku",
        name="title",
        price="variant price, price",
        regular_price="variant compare at price, compare-at price",
        cost="cost per item",
        category="type > product category",
        description="body (html), description",
        brand="vendor",
        gtin="variant barcode, variant barcodes, barcode, barcodes",
        mpn="google shopping / mpn",
        status="status",
        **{option: option for option in OPTIONS},
    )
    marks = ("handle, url handle", "variant sku, variant price, option1 value")
    own_fields = ("handle", "status", *OPTIONS)
    imported_fields = ("handle", "name", "status", *OPTIONS, "sku", "price")
    other_rows = "Rows that hold only an image"
    _SHARED = ("name", "category", "description", "brand", *OPTIONS[::2])

    def __init__(self, rows: Iterable[Cells]) -> None:
        self._products = {
            row["handle"]: _picked(row, self._SHARED)
            for row in rows
            if "handle" in row and "name" in row
        }

    def product(self, row: Cells) -> Cells | None:
        if "handle" in row and not self.shop_key(row):
            return None
        row = _without_markup(self._products.get(row.get("handle", ""), {}) | row)
        if "name" not in row:
            return row
        options = [as_text(row[f]) for f in OPTIONS[1::2] if row.get(f, "") not in _NO_OPTION]
        return _variant(row, as_text(row["name"]), options)

    def shop_key(self, row: Cells) -> str | None:
        is_variant = not row.keys().isdisjoint({"name", "sku", "price", *OPTIONS})
        return as_text(row["handle"]) if is_variant and "handle" in row else None


_NO_OPTION = ("", "Default Title")
_ATTRIBUTES = {
    f"attribute{n}": f"attribute {n} value(s), значения атрибутов {n}, attribut {n} wert(e), "
    f"valeur(s) de l'attribut {n}, valor(es) del atributo {n}"
    for n in range(1, 11)
}
_REGULAR_PRICE = "regular price, базовая цена, regulärer preis, tarif régulier, precio normal"
_PARENT = "parent, родительский, übergeordnetes produkt, superior"
_PUBLISHED = "published, опубликован, veröffentlicht, publié, publicado"
_TYPE = "type, тип, typ, tipo"


class WooCommerce(Layout):
    """A variable product has a row with no price, and each of its variations names that row."""

    name = "a WooCommerce export"
    titles = Titles(
        woocommerce_id="id",
        type=_TYPE,
        parent=_PARENT,
        sku="sku, артикул, artikelnummer, ugs",
        name="name, имя, nom, nombre",
        price=_REGULAR_PRICE,
        sale_price="sale price, акционная цена, angebotspreis, tarif promo, precio rebajado",
        sale_starts="date sale price starts, дата начала действия скидки, "
        "datum an dem angebotspreis beginnt, date de début de promo, "
        "día en que empieza el precio rebajado",
        sale_ends="date sale price ends, дата окончания действия скидки, "
        "datum an dem angebotspreis endet, date de fin de promo, "
        "día en que termina el precio rebajado",
        cost="cost of goods > meta: _wc_cog_cost > meta: _alg_wc_cog_cost",
        category="categories, категории, kategorien, catégories, categorías",
        description="description, описание, beschreibung, descripción",
        brand="brands, бренды, marken, marques, marcas",
        gtin="gtin upc ean or isbn, gtin upc ean или isbn, gtin upc ean oder isbn, "
        "gtin upc ean ou isbn, gtin upc ean o isbn",
        **_ATTRIBUTES,
    )
    marks = (_REGULAR_PRICE, f"{_TYPE}, {_PARENT}, {_PUBLISHED}", f"id, {_PARENT}, {_PUBLISHED}")
    own_fields = ("type", "parent", "sale_starts", "sale_ends", *_ATTRIBUTES)
    other_rows = "Rows that only group other products"
    imported_fields = ("sku", "price", "sale_price", "sale_starts", "sale_ends")

    def __init__(self, rows: Iterable[Cells]) -> None:
        self._parents: dict[str, Cells] = {}
        for row in filter(self._is_parent, rows):
            shared = _picked(row, ("sku", "name", "category", "description", "brand"))
            names = as_text(row.get("sku", "")), f"id:{row.get('woocommerce_id')}"
            self._parents |= dict.fromkeys(filter(None, names), shared)

    def product(self, row: Cells) -> Cells | None:
        if self._is_parent(row):
            return None
        parent = self._parents.get(as_text(row.get("parent", "")), {})
        row = parent | row
        if "description" in row:
            row["description"] = as_text(row["description"]).replace("\\n", " ")
        row = _without_markup(row)
        if "name" not in row or not ("parent" in row or "variation" in str(row.get("type"))):
            return row
        if "sku" in parent and row["sku"] == parent["sku"]:  # It has none of its own.
            del row["sku"]
        options = [as_text(row[f]).replace("\\,", ",") for f in _ATTRIBUTES if f in row]
        if not options:
            return row
        # WooCommerce puts the options in a variation's name only while they are few.
        title = as_text(row["name"]).removesuffix(f" - {', '.join(options)}")
        return _variant(row, as_text(parent.get("name", title)), options)

    def shop_key(self, row: Cells) -> str | None:
        return as_text(row.get("woocommerce_id", "")) or None

    @staticmethod
    def _is_parent(row: Cells) -> bool:
        return bool(re.search(r"\b(?:variable|grouped)\b", str(row.get("type"))))


def _variant(row: Cells, title: str, options: list[str]) -> Cells:
    """Named and sized by its options. The weight in an export is that of the parcel."""
    if not options:
        return row
    label = " / ".join(options)
    [size] = variant_sizes(Product(url="", name=title), [label])
    sized: Cells = {"amount": size.amount, "units": size.units}
    return (
        row | {"name": f"{title} - {label}"} | (sized if size.known and "amount" not in row else {})
    )


def _without_markup(row: Cells) -> Cells:
    if "description" not in row:
        return row
    text = text_of(LexborHTMLParser(as_text(row["description"])).body)
    return _filled(row | {"description": text or ""})


def _picked(row: Cells, fields: Iterable[str]) -> Cells:
    return {field: row[field] for field in fields if field in row}


def _filled(row: Cells) -> Cells:
    return {field: cell for field, cell in row.items() if cell != ""}


PRICE_LISTS = (Shopify, WooCommerce, GoogleMerchant, Layout)
