from spiders.stores.aspro import aspro_selectors
from spiders.stores.base import StoreSpider


class Teanadin(StoreSpider):
    name = "teanadin"
    home = "https://teanadin.ru/"
    concurrency = 1
    selectors = aspro_selectors(
        categories="ul.header-menu__wide-submenu li a",
        products="div.catalog-block__info-title > a",
        page_param="PAGEN_2",
        name="h1.switcher-title",
        price="span.price__new-val",
        sku="span.js-replace-article",
        size="span.sku-props__js-size",
        images="img.detail-gallery-big__picture",
    )
