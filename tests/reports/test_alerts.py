import json
import logging
from email import message_from_bytes, policy
from http.server import BaseHTTPRequestHandler, HTTPServer
from socketserver import StreamRequestHandler, TCPServer
from threading import Thread

import pytest
from scrapy.settings import Settings

from crawlsuite.errors import CrawlsuiteError
from crawlsuite.extract import quantities
from crawlsuite.items import Product
from crawlsuite.redact import keep_secret, redact
from crawlsuite.reports.alerts import report_changes
from crawlsuite.reports.alerts.wording import fit
from crawlsuite.reports.price_exports import changes, prices
from crawlsuite.reports.queries.outbox import end_of_history
from crawlsuite.runs.queries import RunRecord, start_run
from crawlsuite.shops.judge.parts import parts_of
from crawlsuite.shops.judge.ruling import Ruling
from crawlsuite.shops.queries.products import load_store
from crawlsuite.shops.queries.rulings import carry_out
from crawlsuite.storage.database import db, open_database
from crawlsuite.storage.models import (
    Benchmark,
    CrawledProduct,
    Match,
    PriceEvent,
    ProductRow,
    Store,
)
from crawlsuite.storage.pairs import Pair
from crawlsuite.storage.timestamps import timestamp
from tests.shops.offline import store_pages

LONG_AGO = "2020-01-01 00:00:00"
TOKEN = "Xk29sQ7token41"


class Webhook(BaseHTTPRequestHandler):
    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        if self.server.status == 200:
            self.server.got.append(body["message"])
        self.send_response(self.server.status)
        self.end_headers()

    def log_message(self, *args):
        pass


class Mailbox(StreamRequestHandler):
    def handle(self):
        self.wfile.write(b"220 ready\r\n")
        for line in self.rfile:
            if line.upper().startswith(b"DATA"):
                self.wfile.write(b"354 go on\r\n")
                mail = b"".join(iter(self.rfile.readline, b".\r\n"))
                self.server.got.append(message_from_bytes(mail, policy=policy.default))
            self.wfile.write(b"250 ok\r\n")


@pytest.fixture
def receiver():
    servers = []

    def start(kind=HTTPServer, handler=Webhook):
        servers.append(server := kind(("127.0.0.1", 0), handler))
        server.got, server.status, server.port = [], 200, server.server_address[1]
        server.url = f"json://127.0.0.1:{server.port}/hook/{TOKEN}"
        Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        return server

    yield start
    for server in servers:
        server.shutdown()
        server.server_close()


@pytest.fixture(autouse=True)
def database(work):
    open_database(str(work.database))
    Store.create(hub_id=1, name="rival", selector="rival", url="http://rival.test")
    yield
    db.close()


def see(name, price, availability="InStock", amount=100, **more):
    size = {"amount": amount, "units": "g", "size_known": True}
    facts = {"price": price, "currency": "EUR", "availability": availability}
    store_pages(1, Product(f"http://rival.test/{name}", name, **facts, **size, **more))


def rival(name, price, kind="match", our_name=None, **facts):
    """An offer of a product that we sell for 100."""
    see(name, price, **facts)
    text = {"name": our_name or name, "sku": f"our-{name}", "category": "-", "description": "-"}
    ours = Benchmark.create(hub_id=1, price=100, amount=100, units="g", **text)
    theirs = ProductRow.get(name=name)
    ids = {"benchmark_id": ours.id, "product_id": theirs.id}
    if kind == "match":
        Match.create(distance=0.9, **ids)
    skus = {"benchmark_sku": ours.sku, "product_sku": theirs.sku}
    Pair.create(kind=kind, score=0.9, crawler_id=1, **ids, **skus)


def remove(name):
    stored = load_store(1)
    carry_out(
        1,
        parts_of(stored, Ruling(removals=[row for row in stored.rows if row.product.name == name])),
    )


def report(*urls, troubles=(), since=LONG_AGO, is_matched=True, **settings):
    settings = Settings({"APP_NOTIFY_URLS": ",".join(urls), **settings})
    return report_changes(
        settings, 1, since, list(troubles), end_of_history() if is_matched else None
    )


def exported(export, *columns):
    return [tuple(row[export.columns.index(name)] for name in columns) for row in export.rows]


@pytest.mark.parametrize(
    ("before", "after", "is_released", "events"),
    [
        ("InStock", "OutOfStock", False, ["out_of_stock"]),
        ("OutOfStock", "InStock", False, ["back_in_stock"]),
        ("InStock", "PreOrder", False, []),
        (None, "OutOfStock", False, []),
        ("OutOfStock", None, False, []),
        ("InStock", None, False, []),
        ("InStock", "OutOfStock", True, []),
        ("OutOfStock", "InStock", True, ["back_in_stock"]),
    ],
)
def test_stock_changes_need_evidence_on_both_sides(before, after, is_released, events):
    see("tea", 10, before)
    if is_released:
        CrawledProduct.update(checked_at=None).execute()
    see("tea", 11, after)
    assert [event for (event,) in exported(changes(), "change")] == ["new", "repriced", *events]


def test_matched_changes_outlive_the_product():
    rival("tea", 80)
    rival("big", 100, "other_size", amount=200)
    rival("doubt", 50, "near_miss")
    see("tea", 125)
    remove("tea")
    remove("big")
    assert not ProductRow.select().where(ProductRow.name == "tea").exists()
    assert exported(changes(matched=True), "change", "our_sku", "our_price", "gap_percent") == [
        ("new", "our-tea", 100, 25),
        ("new", "our-big", 100, 100),
        ("repriced", "our-tea", 100, -20),
        ("gone", "our-tea", 100, -20),
        ("gone", "our-big", 100, 100),
    ]
    see("tea", 125)  # Back, and not matched again.
    assert set(exported(changes(matched=True), "our_sku")) == {("our-big",)}


def test_prices_say_when_they_were_checked():
    rival("tea", 80, regular_price=90)
    CrawledProduct.update(checked_at=LONG_AGO).execute()
    assert exported(prices(), "checked_at", "regular_price") == [(LONG_AGO, 90)]


def test_what_is_worth_telling_largest_first(receiver):
    hook = receiver()
    start = {"small": 120, "edge": 200, "large": 200, "under": 101, "still": 90, "back": 120}
    for name, price in (start | {"sold": 120, "dropped": 120}).items():
        rival(name, price)
    rival("doubt", 200, "near_miss")
    first = "rival: first crawl. It sells 8 of our products, 1 for less than we do."
    assert report(hook.url) == first
    moves = {"small": 121, "edge": 206, "large": 150, "under": 99, "still": 89, "back": 60}
    for name, price in (moves | {"doubt": 1}).items():
        see(name, price)
    see("back", 120)
    see("sold", 120, "OutOfStock")
    remove("dropped")
    rival("fresh", 200)
    text = report(hook.url, troubles=["other: timed out"], since=timestamp())
    assert [line.split()[0] for line in text.splitlines() if line[0] != " "] == [
        *("other:", "large", "edge", "under", "fresh", "sold", "dropped")
    ]
    assert (
        "under (our-under) at rival: 101.00 EUR for 100 g → 99.00 EUR for 100 g (-2.0%), now "
        "undercuts us. Ours is 100.00 EUR for 100 g, 1.0% dearer.\n  http://rival.test/under"
    ) in text
    assert all(words in text for words in ("out of stock", "no longer sold", "new offer"))
    assert report(hook.url) == ""
    assert hook.got == [first, text]


def test_a_first_crawl_hides_nothing_that_came_after_it():
    rival("tea", 120)
    rival("dropped", 120)
    PriceEvent.update(seen_at="2021-01-01 00:00:00").execute()
    times = {"started_at": "2021-01-01 00:00:00", "finished_at": "2021-01-01 00:05:00"}
    start_run("store", "store rival")
    RunRecord.update(**times).execute()
    see("tea", 90)
    remove("dropped")
    rival("fresh", 200)
    first, *later = (line for line in report(since="2020-01-01").splitlines() if line[0] != " ")
    assert first == "rival: first crawl. It sells 1 of our products, 1 for less than we do."
    for line, words in zip(later, ("(-25.0%)", "new offer", "no longer sold"), strict=True):
        assert words in line


def test_only_an_offer_that_can_be_bought_undercuts():
    rival("tea", 120, availability="OutOfStock")
    report()
    see("tea", 80, "OutOfStock")
    assert "undercuts" not in report()
    see("tea", 80)
    assert "back in stock, 80.00 EUR for 100 g, now undercuts us" in report()


def test_a_smaller_pack_at_the_same_price_is_a_rise():
    rival("tea", 120)
    report()
    see("tea", 120, amount=80)
    assert "(+25.0%)" in report()


def test_a_crawl_between_two_refreshes_is_reported():
    rival("tea", 120)
    PriceEvent.update(seen_at=LONG_AGO).execute()
    assert report(since=timestamp()) == ""
    see("tea", 150)
    assert "+25.0%" in report(since="2999-01-01 00:00:00")


def test_a_failed_delivery_goes_with_the_next_to_that_address_alone(receiver, caplog):
    caplog.set_level(logging.DEBUG)
    down, up = receiver(), receiver()
    down.status = 500
    with pytest.raises(CrawlsuiteError, match=r"(?s)monday.*address 1 .*500") as failure:
        report(down.url, up.url, troubles=[f"rival: monday {down.url}"])
    assert TOKEN not in f"{failure.value}{caplog.text}{list(db.connection().iterdump())}"
    down.status = 200
    report(down.url, up.url, troubles=["rival: tuesday"])
    report(down.url, up.url)
    days = [[("monday" in text, "tuesday" in text) for text in each.got] for each in (down, up)]
    assert days == [[(True, True)], [(True, False), (False, True)]]


def test_a_mended_address_gets_what_it_missed(receiver):
    with pytest.raises(CrawlsuiteError, match="not an address") as failure:
        report(f"jsno://{TOKEN}", troubles=["rival: blocked"])
    assert TOKEN not in str(failure.value)
    said = report((hook := receiver()).url)
    assert said == "Sent address 1 of APP_NOTIFY_URLS what it had missed."
    assert report(hook.url) == ""
    assert ["blocked" in text for text in hook.got] == [True]


def test_scraped_text_stays_text(receiver):
    hook, mailbox = receiver(), receiver(TCPServer, Mailbox)
    mail = f"mailto://127.0.0.1:{mailbox.port}?from=a@shop.test&to=b@shop.test"
    text = "<b>Tea</b>\r\nBcc: c@shop.test \x1b[2J @everyone <!channel> [free](http://x.test)"
    report(hook.url, mail, f"{mail}&format=html", troubles=[text])
    assert not any(bad in hook.got[0] for bad in ("\n", "\x1b", "@everyone", "<!channel", "]("))
    plain, html = mailbox.got
    assert (plain["Bcc"], plain.get_content_type()) == (None, "text/plain")
    assert "<b>Tea</b>" in plain.get_content()
    assert "&lt;b&gt;Tea" in html.get_body(["html"]).get_content()


@pytest.mark.parametrize("longest", [30, 160, 2000, 10**6])
def test_a_long_message_is_cut_between_entries(longest):
    text = fit([f"entry {number}\n  link" for number in range(1000)], longest)
    assert len(text) <= longest
    assert "entry 0" in text
    assert longest == 30 or f"link\nAnd {1000 - text.count('entry')} more" in text


@pytest.mark.parametrize("percent", ["lots", "-1", "nan"])
def test_a_bad_percent_loses_nothing(percent):
    rival("tea", 120)
    with pytest.raises(CrawlsuiteError, match="ALERT_PERCENT"):
        report(ALERT_PERCENT=percent)
    assert "first crawl" in report()


def test_tokens_are_masked_wherever_an_address_keeps_them():
    urls = "tgram://123456789:AAbbCC_dd-11/42, mailto://me:hunter2x@mail.test?to=a@b.test,c@b.test"
    keep_secret({"APP_NOTIFY_URLS": urls})
    assert redact("/bot123456789:AAbbCC_dd-11/send hunter2x mail.test") == (
        "/bot***:***/send *** mail.test"
    )


def test_on_postgresql(postgres, work, receiver):
    db.close()
    open_database(work.env["APP_DATABASE_URL"])
    Store.create(hub_id=1, name="rival", selector="rival", url="http://rival.test")
    hook = receiver()
    rival("tea", 120)
    rival("big", 300, "other_size", amount=200)
    assert "first crawl" in report(hook.url)
    see("tea", 80)
    remove("big")
    assert report(hook.url) == hook.got[1]
    assert all(words in hook.got[1] for words in ("undercuts", "no longer sold"))
    assert exported(changes(LONG_AGO, matched=True), "gap_percent")[2:] == [(25,), (-33.3,)]


def test_a_name_is_read_for_its_size_once_however_often_it_is_compared(monkeypatch):
    rival("Keemun Hao Ya", 120, amount=None)
    see("Keemun Hao Ya", 90, amount=None)
    read, read_terms = [], quantities.read_terms
    monkeypatch.setattr(
        quantities, "read_terms", lambda text: read.append(text) or read_terms(text)
    )
    assert "120.00 EUR → 90.00 EUR" in report()
    assert sum("keemun" in text.lower() for text in read) <= 1


def match_late(name):
    text = {"name": name, "sku": f"our-{name}", "category": "-", "description": "-"}
    ours = Benchmark.create(hub_id=1, price=100, amount=100, units="g", **text)
    Match.create(distance=0.9, benchmark_id=ours.id, product_id=ProductRow.get(name=name).id)


def test_a_new_offer_outlasts_failed_matchings_and_all_else_is_told_once():
    rival("old", 120)
    report()
    see("old", 110)
    see("late", 95)
    rival("early", 130)
    first = report(is_matched=False)
    assert [name in first for name in ("our-old", "our-early", "our-late")] == [True, True, False]
    see("late", 90)
    assert report(is_matched=False) == ""
    match_late("late")
    [line, _link] = report().splitlines()
    assert line.startswith("late (our-late) at rival: new offer, 90.00 EUR for 100 g, now under")
    assert report() == ""


def test_a_first_crawl_outlasts_a_failed_matching():
    see("late", 95)
    assert report(is_matched=False) == ""
    match_late("late")
    assert report() == "rival: first crawl. It sells 1 of our products, 1 for less than we do."


def test_an_alert_says_what_it_could_not_compare():
    rival("tea", 95)
    warning, news = report(APP_CURRENCY="RUB").splitlines()
    assert warning.startswith("Prices in EUR are not compared")
    assert news.endswith("0 for less than we do. 1 could not be compared.")
