import random

import pytest

from crawlsuite.extract.urls import page_key, page_url
from crawlsuite.shops.catalogue import Catalogue, Known, Verdict

SITE = "https://shop.test"


def known(*keys):
    return [Known(key, SITE + key, "listed") for key in keys]


def read(catalogue, path, *variants, canonical=None, landed=None):
    url = SITE + (landed or path)
    catalogue.link(SITE + path)
    is_new = catalogue.read(SITE + path, url, canonical and SITE + canonical)
    for variant in variants or [""]:
        catalogue.offer(url + variant, priced=True)
    return is_new


@pytest.mark.parametrize(
    "url",
    [
        "https://shop.test/catalog/чай/?id=1&size=2",
        "http://www.shop.test/catalog/%D1%87%D0%B0%D0%B9?size=2&id=1#reviews",
        "https://shop.test/catalog/чай/?utm_source=x&id=1&yclid=5&size=2",
    ],
)
def test_spellings_of_an_address_share_a_key(url):
    assert page_key(url) == "/catalog/чай?id=1&size=2"


def test_only_tracking_parameters_are_dropped():
    assert page_url(f"{SITE}/p?reference=7&ref=x&fromage=1#a") == f"{SITE}/p?reference=7&fromage=1"


def test_windows_1251_paths_stay_apart():
    assert page_key(f"{SITE}/%F7%E0%E9") != page_key(f"{SITE}/%EC%E5%E4")


def test_a_canonical_link_joins_two_sections_but_not_two_products():
    catalogue = Catalogue()
    assert read(catalogue, "/green/a", canonical="/tea/a")
    assert not read(catalogue, "/sale/a", canonical="/tea/a")
    assert read(catalogue, "/green/b", canonical="/green")
    assert read(catalogue, "/green/c", canonical="/green")


def test_a_product_that_redirects_to_a_new_address_keeps_its_key():
    catalogue = Catalogue(known("/old"))
    read(catalogue, "/old", landed="/new")
    assert catalogue.key(f"{SITE}/new") == "/old"
    assert catalogue.verdict(whole_store=False).gone == []


def test_a_product_that_redirects_to_another_is_gone():
    catalogue = Catalogue(known("/a", "/b"))
    read(catalogue, "/a", landed="/b")
    assert catalogue.verdict(whole_store=False).gone == ["/a"]


def test_an_address_changes_only_when_the_stored_one_is_no_longer_linked():
    stored = [Known("/product/a", f"{SITE}/collection/x/product/a", "listed")]
    catalogue = Catalogue(stored, identity="/product/.+")
    read(catalogue, "/product/a")
    assert catalogue.verdict(whole_store=True).moved == {"/product/a": f"{SITE}/product/a"}
    catalogue.link(stored[0].url)
    assert catalogue.verdict(whole_store=True).moved == {}


def test_only_a_readable_page_can_drop_a_variant():
    catalogue = Catalogue(known("/a#1", "/a#2", "/b#1"))
    read(catalogue, "/a", "#1")
    catalogue.read(f"{SITE}/b", f"{SITE}/b")
    verdict = catalogue.verdict(whole_store=False)
    assert (verdict.gone, verdict.unpriced) == (["/a#2"], ["/b#1"])


@pytest.mark.parametrize(
    ("on_sale", "lost", "shrank"),
    [(100, 30, False), (100, 31, True), (4, 2, False), (4, 3, True), (2, 2, True), (0, 0, False)],
)
def test_what_counts_as_a_shrink(on_sale, lost, shrank):
    assert Verdict(on_sale=on_sale, lost=lost).shrank is shrank


@pytest.mark.parametrize("seed", range(50))
def test_a_product_is_gone_only_on_evidence(seed):
    rng = random.Random(seed)
    fates = {f"/p{n}": rng.choice(["read", "linked", "404", "unseen"]) for n in range(30)}
    catalogue = Catalogue(known(*fates))
    for path, fate in fates.items():
        if fate == "read":
            read(catalogue, path)
        elif fate != "unseen":
            catalogue.link(f"{SITE}{path}?utm_medium=x")
        if fate == "404":
            catalogue.missing(SITE + path)
    for whole_store, evidence in [(True, {"404", "unseen"}), (False, {"404"})]:
        gone = catalogue.verdict(whole_store=whole_store).gone
        assert gone == [path for path, fate in fates.items() if fate in evidence]


def test_ref_is_kept_where_nothing_else_can_name_the_product():
    assert page_url(f"{SITE}/item.php?ref=A1&utm_source=x") == f"{SITE}/item.php?ref=A1"
    assert page_url(f"{SITE}/item.php?id=1&ref=mail") == f"{SITE}/item.php?id=1"
    assert page_url(f"{SITE}/tea/index.php?ref=mail") == f"{SITE}/tea/index.php"


@pytest.mark.parametrize(
    ("name", "sku", "is_same"),
    [
        ("Assam, new harvest", "A1", True),
        ("Assam tea", "B2", True),
        ("Assam teas", None, True),
        ("Assam tea 2", "B2", False),
        ("Kettle", None, False),
    ],
)
def test_a_redirect_keeps_the_row_only_for_the_same_product(name, sku, is_same):
    catalogue = Catalogue([Known("/old", f"{SITE}/old", "listed", "Assam tea", "A1")])
    catalogue.read(f"{SITE}/old", f"{SITE}/new", None, name, sku)
    catalogue.offer(f"{SITE}/new", priced=True)
    assert catalogue.key(f"{SITE}/new") == ("/old" if is_same else "/new")
    assert catalogue.verdict(whole_store=False).gone == ([] if is_same else ["/old"])
