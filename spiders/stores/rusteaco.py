from crawlsuite.extract.selectors import Selectors
from spiders.stores.base import StoreSpider


class Rusteaco(StoreSpider):
    name = "rusteaco"
    home = "https://shop.rusteaco.ru/"
    concurrency = 5
    identity = r"/product/[^/]+"  # InSales also serves it under each of its collections.
    selectors = Selectors(
        categories="a.header__collections-link",
        products="div.product-preview__title > a",
        pager="div.pagination-items a.pagination-link",
        page_param="page",
        name="h1.product__title",
        price="span.product__price-cur",
        currency="RUB",
        sku="span.sku-value",
        size="button.option-value",
        description="div.product__short-description",
        breadcrumbs="ul.breadcrumb li a",
        images="div.product__photo img",
        variants="form.product[data-product-json]",
    )
