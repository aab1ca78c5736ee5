"""Product pages are read without what they all repeat, and to the same result."""

import json
from collections import Counter

import pytest

from crawlsuite.extract.selectors import Selectors
from crawlsuite.shops.frame import Frame
from crawlsuite.shops.visit import Visit
from crawlsuite.storage.models import ProductRow
from tests.shops.offline import SITE, Crawl, OfflineRun, stored_prices

MENU = "".join(f'<li><a href="/topic/{n}">Topic number {n}</a></li>' for n in range(60))
SCRIPT = f"<script>{'track(); ' * 100}</script>"
CURRENCY = f'<script>shop = {{"currency": "CAD"}}; {"wait(); " * 100}</script>'
SOLD_OUT = f"<div><b>Sold out</b>{' ' * 400}</div>"
BRANDS = "".join(f'<a href="/brand/{n}">{n}</a>' for n in ("Hario", "Bodum")) + " " * 400


def page(number, name="Kettle", heading="h1", extra=""):
    return f"""<html><head><title>{name} {number}</title>{SCRIPT}{extra}</head>
    <body><nav><ul>{MENU}</ul></nav><div>{" " * 3000}{number}</div>
    <{heading}>{name} {number}</{heading}>
    <p class="price" itemprop="price" content="{number + 10}.50">${number + 10}.50</p>
    <p>SKU: K{number:04}</p><p class="stock">In stock</p><button>Add to cart</button>
    <div>{" " * 8000}{number}</div><footer><ul>{MENU}</ul><p>{BRANDS}</p></footer></body></html>"""


class Cutter(Frame):
    def visit(self, body, read):
        return self.vet(self.cut(body, read), body, read)


def reader(number):
    return lambda body: Visit(body.decode(), f"https://shop.example/p/{number}", Selectors())


def learnt(make=page, **options):
    frame = Cutter()
    for number in range(15):
        frame.visit(make(number, **options).encode(), reader(number))
    frame.visit(make(15, **options).encode(), reader(15))  # The first to be cut is a check.
    return frame


def read(frame, html):
    visit = frame.visit(html.encode(), reader(99))
    assert visit.page.products == reader(99)(html.encode()).page.products
    return visit


def test_menus_and_scripts_are_left_out():
    visit = read(learnt(), page(99))
    assert visit.page.products[0].price == 109.5
    assert "Topic" not in visit.html
    assert "track()" not in visit.html
    assert "Topic" in visit.whole().html


def test_a_piece_that_the_samples_need_stays():
    visit = read(learnt(extra=CURRENCY), page(99, extra=CURRENCY))
    assert visit.page.products[0].currency == "CAD"
    assert "track()" not in visit.html


def test_a_menu_of_brands_stays():
    assert read(learnt(), page(99, "Hario kettle")).page.products[0].brand == "Hario"


@pytest.mark.parametrize(
    "html",
    [page(99).replace("SKU: K0099", ""), page(99).replace('itemprop="price"', "")],
    ids=["no SKU", "a price that only the page shows"],
)
def test_a_page_unlike_the_samples_is_read_whole(html):
    assert read(learnt(), html).html == html


def test_a_check_that_fails_ends_the_shortcut():
    def fussy(body):
        return reader(99)(body.replace(b"Kettle", b"Pot") if b"Topic" in body else body)

    frame, body = learnt(), page(99).encode()
    frame.visit(body, reader(99))
    names = [frame.visit(body, fussy).page.products[0].name for _ in range(60)]
    assert (names[0], names[-1]) == ("Kettle 99", "Pot 99")


def test_of_a_long_menu_by_the_title_only_the_near_end_stays():
    def with_menu(number):
        return page(number).replace("<h1>", f"<ul>{MENU.replace('Topic', 'Shelf') * 5}</ul><h1>")

    assert 40 < read(learnt(with_menu), with_menu(99)).html.count("Shelf") < 100


def test_a_value_from_a_new_kind_of_place_is_checked_at_once():
    def branded(body):
        return reader(99)(body if b"Topic" in body else body.replace(b"SKU", b"Brand: Ufo<p>SKU"))

    frame, body = learnt(), page(99).encode()
    frame.visit(body, reader(99))
    assert frame.visit(body, branded).page.products[0].brand is None


def test_a_notice_that_the_samples_hide_stays():
    def tabbed(number, state="hidden"):
        notice = f'<p>Steel</p><div id="n{number}" {state}>{SOLD_OUT}</div>'
        stated = '<link itemprop="availability" href="https://schema.org/InStock">'
        html = page(number).replace("<footer>", f"{notice}<footer>")
        return html.replace('<p class="stock">In stock</p><button>Add to cart</button>', stated)

    frame = learnt(tabbed)
    assert read(frame, tabbed(98)).whole
    assert read(frame, tabbed(99, "")).page.products[0].availability == "OutOfStock"


def test_a_script_that_lists_brands_stays():
    def with_script(number, name="Kettle"):
        menu = f'<script>menu = [{{"brand": "Hario"}}, {{"brand": "Bodum"}}];{" " * 400}</script>'
        return page(number, name, extra=menu).replace(BRANDS, "")

    frame = learnt(with_script)
    assert read(frame, with_script(98)).whole
    assert read(frame, with_script(99, "Hario kettle")).page.products[0].brand == "Hario"


def test_learning_does_not_search_a_page_for_each_element():
    class Body(bytes):
        searches = 0

        def __contains__(self, piece):
            Body.searches += 1
            return super().__contains__(piece)

    frame = Cutter()
    for number in range(16):
        reviews = "".join(
            f"<p>Review {n} of kettle {number}: it boils fast.</p>" for n in range(500)
        )
        frame.visit(Body(page(number).replace("<footer>", reviews).encode()), reader(number))
    assert read(frame, page(99)).whole
    assert Body.searches < 50


def test_selectors_need_nothing_kept_by_the_title():
    def body(number):
        return page(number).replace("<h1>", f"<ul>{MENU}</ul><h1>").encode()

    def pinned(html):
        selectors = Selectors(name="h1", price="p.price")
        return Visit(html.decode(), "https://shop.example/p/1", selectors)

    frame = Cutter()
    visits = [frame.visit(body(number), pinned) for number in range(17)]
    assert visits[-1].page.products[0].price == 26.5
    assert "Topic" not in visits[-1].html


class Misleading:
    """Some pages have no trail of their own, and take their category from one in the frame."""

    size, odd = 130, frozenset({20, *range(90, 110)})

    def __init__(self, no_trail='<!-- <p class="breadcrumbs"></p> -->'):
        self.no_trail = no_trail  # The default passes for the usual layout.
        self.is_up = lambda number: True

    def __call__(self, path, cookies):
        number = int(path.removeprefix("/p/")) if path.startswith("/p/") else None
        if number is None or not self.is_up(number):
            return 503
        trail = f'<div class="breadcrumbs"><a href="/sale">Sale</a>{" " * 400}</div>'
        own = '<p class="breadcrumbs"><a href="/tea">Tea</a></p>'
        own = self.no_trail if number in self.odd else own
        other = f'<p class="breadcrumbs" id="n{number}"><a href="/old">Old</a></p>'
        html = page(number).replace("<h1>", f"{own}<h1>")
        return html.replace("<footer>", f"{trail}{other}<footer>")

    def crawl(self, **options):
        return Crawl(self, urls=json.dumps([f"{SITE}/p/{n}" for n in range(self.size)]), **options)


def categories():
    return Counter(row.category for row in ProductRow.select())


@pytest.mark.usefixtures("database")
def test_a_first_crawl_that_has_given_out_a_misread_page_is_incomplete():
    crawl = Misleading().crawl()
    assert not crawl.is_complete
    assert f"{SITE}/p/20" in crawl.said
    assert crawl.asked.count("/p/21") == 2
    assert [item.url for item in crawl.items].count(f"{SITE}/p/21") == 1


@pytest.mark.usefixtures("database")
def test_one_page_of_another_layout_is_checked_wherever_it_comes():
    shop = Misleading(no_trail="")
    shop.odd = {33}
    assert shop.crawl().is_complete
    assert categories() == {"Sale": 1, "Tea": shop.size - 1}


@pytest.mark.usefixtures("database")
def test_a_refresh_stores_only_what_whole_pages_say():
    shop = Misleading()
    Crawl(shop, urls=f"{SITE}/p/0")
    assert shop.crawl().is_complete
    assert categories() == {"Sale": len(shop.odd), "Tea": shop.size - len(shop.odd)}


@pytest.mark.usefixtures("database")
def test_a_page_that_cannot_be_read_again_is_not_stored():
    shop, asked = Misleading(), Counter()
    Crawl(shop, urls=f"{SITE}/p/0")
    shop.is_up = lambda number: asked.update([number]) or (number, asked[number]) != (20, 2)
    assert not shop.crawl().is_complete
    assert f"{SITE}/p/20" not in stored_prices()
    assert len(stored_prices()) == shop.size - 1


@pytest.mark.usefixtures("database")
@pytest.mark.parametrize("cut_after", [60, 105])
def test_a_resumed_crawl_knows_which_pages_were_cut(cut_after, monkeypatch):
    shop, saved = Misleading(), {}
    Crawl(shop, urls=f"{SITE}/p/0")
    monkeypatch.setattr(OfflineRun, "checkpoint", lambda _, key, value: saved.update({key: value}))
    shop.crawl(cut_after=cut_after)
    shop.odd = {20, *range(105, 130)}
    assert shop.crawl(done=dict(saved)).is_complete
    assert ProductRow.get(url=f"{SITE}/p/20").category == "Sale"
