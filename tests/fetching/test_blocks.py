import csv
import json
import random

import pytest

from crawlsuite.demo.server import serve
from crawlsuite.extract.blocks import Block, classify
from tests.fetching.harness import WALLS, Site, crawl, html, wall

ANSWERS = list(csv.DictReader((WALLS / "answers.csv").read_text().splitlines()))


@pytest.mark.parametrize("answer", ANSWERS, ids=lambda answer: answer["page"])
def test_a_page_is_known_by_its_body_whatever_its_status(answer):
    body = wall(answer["page"]).encode()
    padded = body.replace(b"</head>", b"<style>" + b"a{}" * 100_000 + b"</style></head>")
    for status in (int(answer["status"]), 200):
        assert classify(status, {}, body) == (answer["block"] or None)
        assert classify(status, {}, padded) == (answer["block"] or None)


@pytest.mark.parametrize(
    ("status", "headers", "block"),
    [
        (429, {"cf-mitigated": "challenge"}, Block.CHALLENGE),
        (403, {"x-dd-b": "1"}, Block.HARD),
        (429, {}, Block.RATE_LIMIT),
        (430, {}, Block.RATE_LIMIT),
        (521, {}, Block.ORIGIN),
        (403, {}, None),
        (503, {}, None),
    ],
)
def test_status_and_headers_speak_for_an_empty_body(status, headers, block):
    assert classify(status, headers, b"") == block


def test_json_that_holds_a_wall_is_data():
    assert classify(200, {}, json.dumps([wall("cloudflare-challenge")]).encode()) is None


def test_a_long_article_with_a_live_sample_is_an_article():
    body = wall("cloudflare-firewall").replace("<body>", "<body>" + "<p>Some prose.</p>" * 400)
    assert classify(200, {}, body.encode()) is None


def test_a_damaged_wall_is_still_a_wall():
    chance = random.Random(1)
    body = wall("cloudflare-challenge").encode()
    for _ in range(200):
        assert classify(200, {}, body + chance.randbytes(chance.randrange(300))) is Block.CHALLENGE


def test_no_wall_reaches_the_spider():
    walls = [answer["page"] for answer in ANSWERS if answer["block"]]
    site = Site({f"/{name}": lambda _, name=name: html(wall(name)) for name in walls})
    with serve(site) as url:
        targets = [(f"{url}/{name}", {"handle_httpstatus_all": True}) for name in walls]
        result = crawl(*targets, BROWSERS=0)
    errors = dict(zip(walls, result.errors, strict=True))
    assert errors.pop("cloudflare-origin") == "FetchError"
    assert set(errors.values()) == {"Blocked"}
    assert "BROWSERS is 0" in result.outcomes[0].reason
    assert result.is_quiet
