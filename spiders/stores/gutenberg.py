from spiders.stores.aspro import aspro_selectors
from spiders.stores.base import StoreSpider


class Gutenberg(StoreSpider):
    name = "gutenberg"
    home = "https://gutenberg.ru/"
    concurrency = 5
    selectors = aspro_selectors(
        categories="ul.menu-type-1 li a",
        page_param="page",
        name="h1#pagetitle",
        price="span.price_value",
    )
