import json
import random
from contextlib import suppress

import pytest
from scrapy.settings import Settings

from crawlsuite.jobs.messages import MAX_BYTES, BadMessage, MessageReader

READER = MessageReader(Settings({"SPIDER_MODULES": ["spiders"]}), lambda selector: None)
GOOD = [
    ({"Crawler": {"Selector": "wintergreen"}}, "store wintergreen"),
    (
        {"Crawler": {"SelectorProducts": ["teanadin", ["https://teanadin.ru/a#1"]]}},
        "store teanadin",
    ),
    ({"Benchmark": 1}, "benchmark 1"),
    ({"Refresh": 2}, "refresh of hub 2"),
    ({"ProductCategoryMatch": 2}, "categories of hub 2"),
    ({"Spider": {"name": "attorneys", "args": {"city": "chicago il"}}}, "attorneys of Chicago, IL"),
    ({"Spider": {"name": "hackernews", "args": {"limit": 5, "force": True}}}, "Hacker News"),
]


def read(message):
    return READER.read(json.dumps(message).encode())


def spider(name, **args):
    return {"Spider": {"name": name, "args": args}}


def products(*urls):
    return {"Crawler": {"SelectorProducts": ["teanadin", urls]}}


@pytest.mark.parametrize(("message", "lock_name"), GOOD)
def test_good_messages(message, lock_name):
    assert read(message).lock_name == lock_name


def test_a_plain_scrapy_spider_is_refused_as_such(tmp_path, monkeypatch):
    source = "import scrapy\nclass Plain(scrapy.Spider):\n    name = 'plain'\n"
    (tmp_path / "plain_spider.py").write_text(source)
    monkeypatch.syspath_prepend(tmp_path)
    reader = MessageReader(Settings({"SPIDER_MODULES": ["plain_spider"]}), lambda selector: None)
    with pytest.raises(BadMessage, match="plain Scrapy spider"):
        reader.read(json.dumps(spider("plain")).encode())


def test_an_empty_list_asks_for_nothing_and_a_long_one_fits():
    assert read(products()) is None
    urls = [f"https://www.teanadin.ru/catalog/{'чай' * 20}/{n}/#sku" for n in range(50_000)]
    assert json.loads(json.loads(read(products(*urls)).arguments)["urls"]) == urls


@pytest.mark.parametrize(
    "odd",
    [
        *("https://shop.test/a", "ftp://teanadin.ru/a", "https://teanadin.ru:x/a", "a", "", None),
        *("https://a b.teanadin.ru/", "https://teanadin.ru/a\n", "https://teanadin.ru/\ud800"),
    ],
    ids=ascii,
)
def test_an_odd_address_is_named_and_the_rest_are_updated(odd, caplog):
    good = ["https://teanadin.ru/a", "https://teanadin.ru/b#1"]
    assert read(products(good[0], odd, good[1])) == read(products(*good))
    assert "Skipped 1 of 3 addresses for teanadin" in caplog.text


@pytest.mark.parametrize(
    ("message", "cause"),
    [
        ({"Benchmark": True}, "whole number"),
        ({"Benchmark": 1, "Crawler": {}}, "none of"),
        ({"Crawler": {"Selector": "articles"}}, "no store 'articles'"),
        (products("https://teanadin.ru.shop.test/a"), "does not belong"),
        (products("https://teanadin.ru:8443/a"), "does not belong"),
        (spider("teanadin", urls=["https://shop.test/"]), "does not belong"),
        (spider("articles", urls="/etc/hostname"), "not an http"),
        (spider("articles", urls=["file:///etc/hostname"]), "not an http"),
        (spider("store", url="https://a.test", selectors="/etc/hostname"), "not 'selectors'"),
        (spider("store", url="https://a.test", store="teanadin"), "does not belong"),
        (spider("chicago", base_url="http://shop.test"), "not 'base_url'"),
        (spider("chicago", custom_settings="x"), "not 'custom_settings'"),
        (spider("chicago", coverage="most"), "coverage must be"),
        ({"Spider": {"name": "chicago", "settings": {}}}, "nothing else"),
        ({"Spider": {"name": "store", "args": {"store": "nosuch"}}}, "needs a url"),
    ],
)
def test_bad_messages_name_their_cause(message, cause):
    with pytest.raises(BadMessage, match=cause):
        read(message)


@pytest.mark.parametrize(
    "frame", [b"", b"\xff\x00{", b"[" * 100_000, b" " * MAX_BYTES + b"1"], ids=len
)
def test_what_is_no_message_at_all(frame):
    with pytest.raises(BadMessage):
        READER.read(frame)


def test_a_mangled_message_is_read_or_refused_and_never_crashes():
    rng = random.Random(0)
    junk = [
        None,
        -1,
        2**70,
        1.5,
        "",
        "\ud800",
        "a\0",
        "http://[",
        "²",
        [],
        [[]],
        {},
        {"a": 1},
        "9" * 5000,
    ]

    def mangle(value):
        if rng.random() < 0.2:
            return rng.choice(junk)
        if isinstance(value, dict):
            return {key: mangle(part) for key, part in value.items()}
        return list(map(mangle, value)) if isinstance(value, list) else value

    orders = []
    for _ in range(3000):
        with suppress(BadMessage):
            orders += filter(None, [read(mangle(rng.choice(GOOD)[0]))])
    assert 300 < len(orders) < 2700
    assert all("".join(order).isprintable() for order in orders)
