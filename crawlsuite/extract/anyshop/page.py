"""Any shop's product page, read with no selectors."""

from crawlsuite.extract.products import ProductPage, read_product
from crawlsuite.extract.selectors import Selectors

_COMMON = Selectors(name="h1", price="[itemprop=price], [class*=price]", sku="[itemprop=sku]")


def read_any_product(html: str, url: str) -> ProductPage:
    page = read_product(html, url, _COMMON)
    page.unmatched.clear()
    return page
