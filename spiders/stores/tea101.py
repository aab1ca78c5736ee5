from crawlsuite.extract.selectors import Selectors
from spiders.stores.base import StoreSpider


class Tea101(StoreSpider):
    name = "101tea"
    home = "https://101tea.ru/"
    concurrency = 5
    identity = r"/(?:catalog|products?)/.+"  # Without the city that may come first.
    selectors = Selectors(
        categories="a.catalog-nav__link",
        products="div.product-card__info-bottom > a",
        pager="div.pagination a.pagination-links",
        page_param="PAGEN_1",
        name="h1",
        price="span.js-price-val",
        currency="RUB",
        sku="div.product_art span:nth-child(2)",
        amount="span.js-product-calc-value",
        units="span.product-card__calculus-unit",
        description="div.catalog-table_content-item_about_product",
        breadcrumbs="a.breadcrumbs__list-link",
        images="[itemprop=image]",
    )
