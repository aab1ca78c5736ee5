"""Product pages are read without what they all repeat, and to the same result."""

import pytest

from crawlsuite.extract.selectors import Selectors
from crawlsuite.shops.frame import Frame
from crawlsuite.shops.visit import Visit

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


def reader(number):
    return lambda body: Visit(body.decode(), f"https://shop.example/p/{number}", Selectors())


def learnt(make=page, **options):
    frame = Frame()
    for number in range(15):
        frame.visit(make(number, **options).encode(), reader(number))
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

    frame = Frame()
    for number in range(15):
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

    frame = Frame()
    visits = [frame.visit(body(number), pinned) for number in range(16)]
    assert visits[-1].page.products[0].price == 25.5
    assert "Topic" not in visits[-1].html
