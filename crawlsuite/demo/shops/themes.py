"""How each store's platform marks up its pages."""

from dataclasses import dataclass, replace


@dataclass(frozen=True, kw_only=True)
class Theme:
    """Format strings. A product's take the fields that `pages` gives them."""

    menu: str = "{}"
    menu_link: str
    crumbs: str = '<div class="breadcrumbs">{}</div>'
    crumb: str = '<a class="breadcrumbs__link" href="{href}"><span>{label}</span></a>'
    pager: str = '<div class="module-pagination"><div class="nums">{}</div></div>'
    pager_link: str = '<a class="dark_link" href="{href}">{label}</a>'
    title: str = "<h1>{}</h1>"
    card: str
    detail: str
    price: str
    old_price: str
    sku: str
    thousands: str = " "
    page_param: str
    section_path: str = "/catalog/{}/"
    product_path: str = "/catalog/{}/"
    second_path: str = "{}?utm_source=hits&utm_medium=catalog"
    encoding: str = "utf-8"
    variants: bool = False


_PIXEL = "data:image/gif;base64,R0lGODlhAQABAAAAACw="
_STOCK = '<link itemprop="availability" href="http://schema.org/{availability}">'

_GUTENBERG = Theme(
    menu='<ul class="menu-type-1">{}</ul>',
    menu_link='<li><a href="{href}">{label}</a></li>',
    title='<h1 id="pagetitle">{}</h1>',
    card=(
        '<div class="catalog_item"><div class="item-title"><a href="{href}">{name}</a></div>'
        '{sku}<div class="cost prices">{price}</div></div>'
    ),
    detail=(
        '<div class="product-info" itemscope itemtype="http://schema.org/Product">'
        '<meta itemprop="sku" content="{element_id}"><meta itemprop="price" content="0">'
        f'<img class="product-detail-gallery__picture" src="{_PIXEL}" data-src="{{image}}">'
        f'{{sku}}<div class="cost prices detail">{{price}}{{old_price}}</div>{_STOCK}'
        '<div itemprop="description"><p>{description}</p></div></div>'
    ),
    price=(
        '<div class="price" data-currency="RUB" data-value="{value}"><span class="values_wrapper">'
        '<span class="price_value">{text}</span></span>'
        '<span class="price_measure">{per}</span></div>'
    ),
    old_price='<div class="price discount"><span class="price_value">{text}</span></div>',
    sku='<div class="article">Арт.: <span class="article__value">{}</span></div>',
    page_param="page",
)

_WINTERGREEN = replace(
    _GUTENBERG,
    menu="{}",
    menu_link='<a class="menu-navigation__sections-item-link" href="{href}">{label}</a>',
    title="<h1>{}</h1>",
    detail=(
        '<div class="product-info"><img class="product-detail-gallery__picture"'
        ' src="/images/loaders/double_ring.svg" data-src="{image}">{sku}<div class="cost prices">'
        '<div class="price" data-value="0">0 руб.</div>{old_price}{price}</div>'
        '<div class="item-stock">{stock}</div>'
        '<div class="detail-text-wrap">{description}</div></div>'
    ),
    thousands="",
    page_param="PAGEN_3",  # Not the declared one: Bitrix numbers the pagers of a page.
    encoding="windows-1251",
)

_TEANADIN = Theme(
    menu='<ul class="header-menu__wide-submenu">{}</ul>',
    menu_link='<li><a href="{href}">{label}</a></li>',
    title='<h1 class="switcher-title">{}</h1>',
    card=(
        '<div class="catalog-block__item">{price}'
        '<div class="catalog-block__info-title"><a href="{href}">{name}</a></div>{sku}</div>'
    ),
    detail=(
        '<div class="catalog-detail">'
        f'<img class="detail-gallery-big__picture" src="{_PIXEL}" data-src="{{image}}">{{sku}}'
        '<div class="sku-props">Вес: <span class="sku-props__js-size">{size}</span></div>'
        f'{{price}}{{old_price}}{_STOCK}<div itemprop="description">{{description}}</div></div>'
    ),
    price='<div class="price__new"><span class="price__new-val">{from_text}</span></div>',
    old_price='<div class="price__old"><span class="price__old-val">{text}</span></div>',
    sku='<span class="article">Арт. <span class="js-replace-article">{}</span></span>',
    thousands="&nbsp;",
    page_param="PAGEN_2",
)

_TEA101 = Theme(
    menu_link='<a class="catalog-nav__link" href="{href}">{label}</a>',
    crumb='<a class="breadcrumbs__list-link" href="{href}">{label}</a>',
    pager='<div class="pagination">{}</div>',
    pager_link='<a class="pagination-links" href="{href}">{label}</a>',
    card=(
        '<div class="product-card"><div class="product-card__info-bottom">'
        '<a href="{href}">{name}</a></div>{price}</div>'
    ),
    detail=(
        '<div class="product-page"><img itemprop="image" src="{image}">{sku}{old_price}{price}'
        '<div class="product-card__calculus"><span class="js-product-calc-value">{amount}</span>'
        f'<span class="product-card__calculus-unit">{{units}}</span></div>{_STOCK}'
        '<div class="catalog-table_content-item_about_product">{description}</div></div>'
    ),
    price='<div class="product-price"><span class="js-price-val">{text}</span></div>',
    old_price='<div class="product-price_old"><span class="js-price-val">{text}</span></div>',
    sku='<div class="product_art"><span>Артикул:</span> <span>{}</span></div>',
    page_param="PAGEN_1",
    second_path="/moskva{}",
)

_RUSTEACO = Theme(
    menu_link='<a class="header__collections-link" href="{href}">{label}</a>',
    crumbs='<ul class="breadcrumb">{}</ul>',
    crumb='<li><a href="{href}">{label}</a></li>',
    pager='<div class="pagination-items">{}</div>',
    pager_link='<a class="pagination-link" href="{href}">{label}</a>',
    title='<h1 class="product__title">{}</h1>',
    card=(
        '<form class="product-preview"><div class="product-preview__title">'
        '<a href="{href}">{name}</a></div>{price}</form>'
    ),
    detail=(
        '<form class="product" action="/cart_items"{json}>'
        '<div class="product__photo"><img src="{image}"></div>{sku}{price}{old_price}'
        '<button class="option-value is-active">{size}</button>'
        '<div class="product__available">{stock}</div>'
        '<div class="product__short-description">{description}</div></form>'
    ),
    price='<span class="product__price-cur">{text}</span>',
    old_price='<span class="product__price-old">{text}</span>',
    sku='<div class="product__sku">арт. <span class="sku-value">{}</span></div>',
    page_param="page",
    section_path="/collection/{}",
    product_path="/product/{}",
    second_path="/collection/hits{}",
    variants=True,
)

THEMES = {
    "rusteaco": _RUSTEACO,
    "101tea": _TEA101,
    "gutenberg": _GUTENBERG,
    "teanadin": _TEANADIN,
    "wintergreen": _WINTERGREEN,
}
