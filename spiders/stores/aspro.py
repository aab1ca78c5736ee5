"""What shops on Bitrix with an Aspro theme have in common."""

from functools import partial

from crawlsuite.extract.selectors import Selectors

aspro_selectors = partial(
    Selectors,
    products="div.item-title > a",
    pager="div.module-pagination div.nums > a",
    currency="RUB",
    sku="span.article__value",
    size="span.price_measure",
    description="div[itemprop=description]",
    breadcrumbs="a.breadcrumbs__link",
    images="img.product-detail-gallery__picture",
)
