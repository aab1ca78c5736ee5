"""The demo's English shops, whose prices follow `rivals.csv` from day to day."""

import csv
import re
from importlib.resources import files

from crawlsuite.demo.webshop import WebShop
from crawlsuite.demo.webshop.stock import Ware

# Each one's software, and the folder of its products.
RIVALS = {
    "Leafy": ("shopify", "/products/{}"),
    "Bean & Leaf": ("woocommerce", "/product/{}/"),
    "The Pantry": ("sitemap", "/{}.html"),
}
DAYS = 3
SOLD_OUT = "sold out"


class Rival(WebShop):
    def __init__(self, name: str) -> None:
        kind, self._path = RIVALS[name]
        super().__init__(kind, size=0)
        table = files(__package__).joinpath("rivals.csv").read_text("utf-8").splitlines()
        self._rows = [row for row in csv.DictReader(table) if row["store"] == name]

    def open_on(self, day: int) -> None:
        """An empty cell is a product that is not offered on that day."""
        self.products = [
            self._ware(number, row, day)
            for number, row in enumerate(self._rows, 1001)
            if row[f"day {day}"]
        ]

    def _ware(self, number: int, row: dict[str, str], day: int) -> Ware:
        so_far = [row[f"day {earlier}"] for earlier in range(1, day + 1)]
        return Ware(
            id=number,
            path=self._path.format(re.sub(r"\W+", "-", row["name"].lower())),
            name=row["name"],
            sku=f"{self.kind[:2].upper()}-{number}",
            price=float([cell for cell in so_far if cell != SOLD_OUT][-1]),
            shelf=row["shelf"],
            size=row["name"].rpartition(", ")[2],
            old_price=None,
            in_stock=so_far[-1] != SOLD_OUT,
        )
