from spiders.stores.aspro import aspro_selectors
from spiders.stores.base import StoreSpider


class Wintergreen(StoreSpider):
    name = "wintergreen"
    home = "https://wintergreen.ru/"
    concurrency = 1
    selectors = aspro_selectors(
        categories="a.menu-navigation__sections-item-link",
        pager="div.module-pagination a",
        page_param="PAGEN_1",
        name="h1",
        price="div.price",
        amount="span.js-product-calc-value",
        units="span.product-card__calculus-unit",
        description="div.detail-text-wrap",
    )
