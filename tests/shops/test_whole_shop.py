"""What a crawl learns from a shop's pages together."""

from dataclasses import replace
from urllib.parse import parse_qs, urlsplit

import pytest

from crawlsuite.shops.queries.tracking import track
from crawlsuite.storage.models import Store
from tests.shops.model import ModelShop, sitemap
from tests.shops.offline import SITE, Crawl, Redirect, stored_prices

pytestmark = pytest.mark.usefixtures("database")


@pytest.mark.parametrize("has_markup", [True, False])
@pytest.mark.parametrize("has_sitemap", [True, False])
def test_each_product_is_stored_once_and_no_listing_is(has_sitemap, has_markup):
    shop = ModelShop(has_sitemap=has_sitemap, has_markup=has_markup)
    shop.has_side_box = True
    crawl = Crawl(shop)
    assert crawl.is_complete, crawl.said
    assert stored_prices() == shop.prices()
    assert "0 new, 0 changed, 18 unchanged, 0 gone" in Crawl(shop).said


def test_a_sitemap_with_a_broken_address_does_not_stop_the_crawl():
    shop = ModelShop()
    named = f"<sitemap><loc>{SITE}:port/all.xml</loc></sitemap>"
    shop.overrides["/sitemap.xml"] = f"<sitemapindex>{named}</sitemapindex>"
    Crawl(shop)
    assert stored_prices() == shop.prices()


def test_a_section_of_one_product_is_a_listing():
    shop = ModelShop(4, has_sitemap=False, has_markup=False)
    assert Crawl(shop).is_complete
    assert stored_prices() == shop.prices()


@pytest.mark.parametrize("has_skus", [True, False])
@pytest.mark.parametrize("other", ["/sale/{slug}", "/product/{slug}?cat=9"])
def test_second_addresses_give_no_rows_and_are_soon_not_fetched(other, has_skus):
    shop = ModelShop(60, has_sitemap=False, has_skus=has_skus)
    twins = {other.format(slug=w.path.rpartition("/")[2]): w for w in shop.wares}
    shop.overrides = {path: shop.page(ware) for path, ware in twins.items()}
    cards = shop.cards([replace(ware, path=path) for path, ware in twins.items()])
    shop.overrides["/category/sale"] = shop.frame("Sale", f"<h1>Sale</h1>{cards}")
    shop.extra = '<a href="/category/sale">Sale</a>'
    crawl = Crawl(shop)
    assert crawl.is_complete, crawl.said
    assert sorted(stored_prices().values()) == sorted(shop.prices().values())
    assert sum(not path.startswith("/category") for path in crawl.asked) < 1.3 * 60


def test_namesakes_in_two_sections_stay_two_products():
    shop = ModelShop(12, has_sitemap=False)
    for ware in shop.wares[:4]:
        namesake = shop.add()
        namesake.name, namesake.path = ware.name, ware.path.replace("/product/", "/outlet/")
    assert Crawl(shop).is_complete
    assert stored_prices() == shop.prices()


@pytest.mark.parametrize("link", ['<a href="/de/" hreflang="de">DE</a>', '<a href="/de/">DE</a>'])
def test_only_the_home_pages_language_is_crawled(link):
    shop, german = ModelShop(), ModelShop(has_skus=False)
    shop.extra = link
    paths = [ware.path for ware in shop.wares]
    shop.overrides["/sitemap.xml"] = sitemap([*paths, *(f"/de{path}" for path in paths)])

    def translated(path, cookies):
        if path.startswith("/de/"):
            page = german.answer(path[3:])
            return page.replace('lang="en"', 'lang="de"').replace('href="/', 'href="/de/')
        return None

    shop.hook = translated
    crawl = Crawl(shop)
    assert stored_prices() == shop.prices()
    assert sum(path.startswith("/de/") for path in crawl.asked) <= 1


@pytest.mark.parametrize(
    "link",
    [
        '<a href="/currency/usd">Dollars</a>',
        '<a href="/changetaxtype/10">Business</a>',
        '<a href="/x/7">Prices excl. VAT</a>',
        '<a href="/?action=notify&id=3">Tell me</a>',
        '<a href="/unsubscribe">No more</a>',
    ],
)
def test_a_link_that_changes_state_is_not_followed(link):
    shop = ModelShop(has_sitemap=False)
    shop.extra = link
    assert link.split('"')[1] not in Crawl(shop).asked


@pytest.mark.parametrize("kept_in", ["cookie", "session"])
def test_a_switch_that_looks_like_any_link_changes_no_price(kept_in):
    shop, trade = ModelShop(has_sitemap=False), ModelShop(has_sitemap=False)
    for ware in trade.wares:
        ware.price -= 2
    shop.extra = trade.extra = '<a href="/partners">For partners</a>'
    sessions = []

    def switching(path, cookies):
        if kept_in == "session" and "id" not in cookies:
            cookies["id"] = len(sessions)
            sessions.append({})
        state = sessions[cookies["id"]] if kept_in == "session" else cookies
        if path == "/partners":
            state["trade"] = True
            return Redirect("/", 302)
        return trade.answer(path) if state.get("trade") else None

    shop.hook = switching
    assert "/partners" in Crawl(shop).asked
    assert stored_prices() == shop.prices()


def test_cards_teach_where_the_price_stands():
    shop = ModelShop(has_sitemap=False, has_markup=False)
    for ware in shop.wares:
        sums = f'<b class="a">{ware.price - 3:.2f} EUR</b> <b class="b">{ware.price:.2f} EUR</b>'
        shop.overrides[ware.path] = shop.page(ware).replace(shop.price(ware), sums)
    assert Crawl(shop).is_complete
    assert stored_prices() == shop.prices()


def test_a_story_that_names_a_sum_is_no_product():
    shop = ModelShop(has_markup=False)
    stories = [f"/how-to-brew-{n}" for n in range(5)]
    story = "<h1>How to brew</h1><p>Boil water. A kettle costs 20.00 EUR or so.</p>"
    shop.overrides = dict.fromkeys(stories, shop.frame("How to brew", story))
    shop.overrides["/sitemap.xml"] = sitemap([*stories, *(ware.path for ware in shop.wares)])
    Crawl(shop)
    assert stored_prices() == shop.prices()


def test_a_sitemaps_address_is_asked_for_untouched():
    shop = ModelShop(6)
    hidden, child = shop.wares[0], "/sitemap_products_1.xml?from=1&to=99"
    hidden.is_listed = False
    entry = f"<sitemap><loc>{SITE}{child.replace('&', '&amp;')}</loc></sitemap>"
    shop.overrides["/sitemap.xml"] = f"<sitemapindex>{entry}</sitemapindex>"
    shop.overrides[child] = sitemap([hidden.path])
    assert Crawl(shop).is_complete
    assert stored_prices() == shop.prices()


def test_an_endless_calendar_is_sampled_and_left():
    shop = ModelShop(has_sitemap=False)
    shop.extra = '<a href="/diary/1">Diary</a>'

    def diary(path, cookies):
        if day := path.partition("/diary/")[2]:
            links = (f'<a href="/diary/{10 * int(day) + n}">More</a>' for n in range(9))
            return shop.frame("Diary", f"<h1>Day {day}</h1>{' '.join(links)}")
        return None

    shop.hook = diary
    crawl = Crawl(shop)
    assert stored_prices() == shop.prices()
    assert len(crawl.asked) < 100
    assert "a sample of their like led nowhere" in crawl.said


PAGERS = {
    "from zero": ('<a href="?page={before}">{n}</a>', "page", 1),
    "unknown name": ('<a href="?currentPage={n}">Next</a>', "currentPage", 0),
    "with a size": ('<a href="?sz=9&from_page={n}">More results</a>', "from_page", 0),
    "radio buttons": ('<input type="radio" name="p" value="{n}">', "p", 0),
    "a button": ('<button data-url="?p={n}">Load more</button>', "p", 0),
}


def paged_by(shop, control, parameter, offset):
    """All the shop's products in one section, nine to a page."""

    def listing(path, cookies):
        if not path.startswith("/category/"):
            return None
        number = int(parse_qs(urlsplit(path).query).get(parameter, [1 - offset])[0]) + offset
        cards = shop.cards(shop.wares[9 * number - 9 : 9 * number])
        pager = control.format(n=number + 1, before=number) * (9 * number < len(shop.wares))
        return shop.frame("All", f"<h1>All</h1>{cards}<nav>{pager}</nav>")

    shop.hook = listing
    return shop


@pytest.mark.parametrize("pager", PAGERS)
def test_any_pager_with_an_address_is_turned(pager):
    shop = paged_by(ModelShop(30, has_sitemap=False), *PAGERS[pager])
    crawl = Crawl(shop)
    assert crawl.is_complete, crawl.said
    assert stored_prices() == shop.prices()


@pytest.mark.parametrize("has_sitemap", [True, False])
def test_a_pager_that_only_a_script_turns_needs_a_sitemap(has_sitemap):
    shop = paged_by(ModelShop(30, has_sitemap=has_sitemap), "<button>Load more</button>", "p", 0)
    assert Crawl(shop).is_complete == has_sitemap == (stored_prices() == shop.prices())


@pytest.mark.parametrize("home", ["", "/europe"])
@pytest.mark.parametrize("has_sitemap", [True, False])
def test_a_market_in_a_folder_of_any_name_is_kept_apart(has_sitemap, home):
    shop, europe = ModelShop(has_sitemap=False), ModelShop(has_sitemap=False)
    for ware in europe.wares:
        ware.price += 1
    shop.extra = '<a href="/europe/">Europe</a>'
    europe.extra = f'<a href="{SITE}/">World</a>'
    if has_sitemap:
        paths = [folder + ware.path for ware in shop.wares for folder in ("/europe", "")]
        shop.overrides["/sitemap.xml"] = sitemap(paths)

    def market(path, cookies):
        if path.startswith("/europe/"):
            return europe.answer(path.removeprefix("/europe")).replace('href="/', 'href="/europe/')
        return None

    shop.hook = market
    assert Crawl(shop, url=f"{SITE}{home}/").is_complete
    wares = (europe if home else shop).wares
    assert stored_prices() == {SITE + home + ware.path: ware.price for ware in wares}


def test_a_shop_is_one_store_under_any_name_and_keeps_to_its_chosen_pages():
    shop = ModelShop()
    store = Store.create(hub_id=1, name="Rival", selector="mine", url="http://WWW.shop.example")
    track(store.id, [SITE + ware.path for ware in shop.wares[:3]])
    assert Crawl(shop).is_complete
    assert Crawl(shop, url=None, store="rival").is_complete
    assert (Store.select().count(), len(stored_prices())) == (1, 3)
    assert Crawl(shop, hub="2").is_complete
    assert [store.num_products for store in Store.select()] == [3, 18]
