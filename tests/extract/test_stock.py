import pytest

from crawlsuite.extract.stock import read_stock

WORDINGS = {
    "InStock": "In stock|10 in stock|Only 2 left|https://schema.org/InStock|Sofort lieferbar"
    "|В наличии|Disponible|在庫あり|3 in stock (can be backordered)",
    "OutOfStock": "0 in stock|0 Units in Stock|Stock: 0|Not in stock|Notify me|Coming soon"
    "|Email me when back in stock|http://schema.org/OutOfStock|Nicht auf Lager|No disponible"
    "|Próximamente|Нет в наличии|Není skladem|غير متوفر|품절",
    "PreOrder": "Pre-order now|Available on backorder|https://schema.org/BackOrder|Vorbestellen"
    "|Под заказ|Out of stock, on back order",
    None: "|Blue|Available in three colours|Stockholm|Availability:",
}


@pytest.mark.parametrize(
    ("label", "state"),
    [(label, state) for state, labels in WORDINGS.items() for label in labels.split("|")],
)
def test_stock_wording(label, state):
    assert read_stock(label) == state
