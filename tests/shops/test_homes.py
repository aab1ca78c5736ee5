import pytest

from crawlsuite.shops.queries.stores import name_for, open_store, store_at
from crawlsuite.storage.locks import locked_store, store_lock


@pytest.mark.parametrize(
    "spelling",
    [
        "http://чай.example",
        "https://WWW.ЧАЙ.example:443/",
        "http://xn--80as4b.example.:80/green/sencha?utm_source=mail#top",
    ],
)
def test_one_shop_is_one_store(database, spelling):
    store = open_store("tea", "https://чай.example/")
    assert store_at(spelling) == store
    assert store_at(spelling, 2) is None


def test_two_ports_are_two_shops_with_two_names(database):
    first, second = "http://127.0.0.1:8001", "http://127.0.0.1:8002"
    assert open_store(name_for(first), first).selector == "127.0.0.1"
    assert store_at(second) is None
    assert name_for(second) == "127.0.0.1:8002"


def test_each_hub_has_its_own_store_and_lock(database):
    theirs, ours = (open_store("tea", "https://tea.example", hub) for hub in (2, 1))
    assert theirs != ours == open_store("tea", "")
    assert store_lock("tea", 1) == store_lock("tea") == "store tea"
    assert locked_store(store_lock("tea", 2)) == ("tea", 2)
