import random

import pytest

from crawlsuite.shops.pinned.listings import read_categories, read_listing
from crawlsuite.shops.pinned.pagers import MAX_PAGES, page_number
from spiders.stores.wintergreen import Wintergreen

SELECTORS = Wintergreen.selectors
URL = "http://shop.test/catalog/tea/"


def listing(*hrefs, url=URL, wrapper="module-pagination"):
    links = "".join(f'<a href="{href}"></a>' for href in hrefs)
    return read_listing(f'<div class="{wrapper}">{links}</div>', url, SELECTORS)


def pages(param, *numbers):
    return [f"{URL}?{param}={n}" if n > 1 else URL for n in numbers]


def test_links_are_absolute_distinct_and_http():
    hrefs = ["a/", "a/#reviews", "#", "", "javascript:void(0)", "mailto:a@b.test", "http://["]
    html = "".join(f'<div class="item-title"><a href="{href}">Чай</a></div>' for href in hrefs)
    assert read_listing(html, URL, SELECTORS).products == [f"{URL}a/"]


def test_a_base_element_is_obeyed():
    html = '<base href="/"><a class="menu-navigation__sections-item-link" href="green/">'
    assert read_categories(html, URL, SELECTORS) == ["http://shop.test/green/"]


def test_any_window_of_a_pager_leads_on_and_the_first_gives_every_page():
    rng = random.Random(5)
    for _ in range(200):
        last, param = rng.randint(2, 60), f"PAGEN_{rng.randint(1, 12)}"
        current = rng.randint(1, last)
        others = [n for n in range(1, last + 1) if n != current]
        window = [n for n in others if n in (1, last) or abs(n - current) <= 2]
        found = listing(*pages(param, *window), "?SHOWALL_1=1", url=pages(param, current)[0])
        due = [n for n in others if current == 1 or n in window or abs(n - current) <= 10]
        assert found.pages == pages(param, *due)
        assert not found.pager_broken


def test_page_one_has_no_parameter_and_filters_stay():
    found = listing("?sort=name&PAGEN_1=1", url=f"{URL}?sort=name&PAGEN_1=2")
    assert found.pages == [f"{URL}?sort=name"]


def test_show_all_is_never_a_page():
    assert listing("?PAGEN_1=2&SHOWALL_1=1", "?page=2&page_size=all", "?PAGEN_1=all").pages == []


def test_two_pagers_do_not_multiply():
    found = listing("?PAGEN_1=3", "?PAGEN_1=2&PAGEN_2=9", url=f"{URL}?PAGEN_1=2")
    assert found.pages == pages("PAGEN_1", 1, 3)


def test_an_absurd_last_page_is_not_believed():
    assert listing("?PAGEN_1=2", "?PAGEN_1=999999999").pages == pages("PAGEN_1", 2)


def test_a_very_long_listing_is_followed_step_by_step():
    following = f"{URL}?page={MAX_PAGES + 1}"
    assert following in listing(following, url=f"{URL}?page={MAX_PAGES}").pages


def test_a_scripted_pager_uses_the_declared_parameter():
    html = '<div class="module-pagination"><a href="#">3</a></div>'
    assert read_listing(html, URL, SELECTORS).pages == pages("PAGEN_1", 2, 3)


def test_a_redesigned_pager_is_noticed_and_still_followed():
    found = listing("?PAGEN_4=2", "?PAGEN_4=3", wrapper="paging")
    assert found.pager_broken
    assert found.pages == pages("PAGEN_4", 2, 3)


def test_a_link_to_another_listing_s_second_page_is_no_pager():
    found = listing("/news/?PAGEN_1=2", "?sort=price", wrapper="aside")
    assert (found.pages, found.pager_broken) == ([], False)


@pytest.mark.parametrize(
    ("query", "number"), [("", 1), ("?page=4", 4), ("?a=1&PAGEN_7=3", 3), ("?per_page=9&page=x", 1)]
)
def test_page_number(query, number):
    assert page_number(URL + query) == number


def test_a_pager_may_count_from_zero():
    links = "".join(f'<a href="?page={n}">Page {n + 1}</a>' for n in range(3))
    found = read_listing(f'<div class="module-pagination">{links}</div>', URL, SELECTORS)
    assert found.pages == [f"{URL}?page=1", f"{URL}?page=2"]
