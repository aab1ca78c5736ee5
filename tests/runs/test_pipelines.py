"""A user's own settings and pipelines work beside ours."""

import json
import os

import pytest

from crawlsuite.demo.directory import City
from crawlsuite.demo.shops import Shop

USERS_MODULE = """
import scrapy
from itemadapter import ItemAdapter
from scrapy.exceptions import DropItem

from spiders.cities import los_angeles


class ToDict:
    def process_item(self, item):
        return ItemAdapter(item).asdict() | {"name": item.name.upper(), "mine": 1}


class Person(scrapy.Item):
    uuid = scrapy.Field()
    name = scrapy.Field()
    street = scrapy.Field()


class ToItem:
    def process_item(self, item):
        return Person(uuid=item["uuid"], name=item["name"], street=item["street"])


class DropSome:
    def process_item(self, item):
        if item["uuid"] < "4":
            raise DropItem("not mine")
        return item


class NoPrice:
    def process_item(self, item):
        item.price = None
        return item


class MyCity(los_angeles.LosAngeles):
    name = "my_city"
    custom_settings = {
        "ITEM_PIPELINES": {ToDict: 300, ToItem: 310},
        "ADDONS": {},
        "EXTENSIONS": {},
        "DOWNLOADER_MIDDLEWARES": {},
    }
"""


@pytest.fixture(autouse=True)
def users_module(work):
    (work.folder / "mine.py").write_text(USERS_MODULE)
    work.env["PYTHONPATH"] = os.pathsep.join([work.env.get("PYTHONPATH", ""), str(work.folder)])


def pipelines(table):
    return "-s", f"ITEM_PIPELINES={json.dumps(table)}"


def test_a_subclass_with_its_own_settings_stores_what_its_pipelines_made(work):
    city = City(scale=0.05)
    work.run("crawl", "my_city", "-s", "SPIDER_MODULES=mine", base_url=work.serve(city))
    stored = dict(work.sql("SELECT uuid, name FROM attorneys"))
    assert stored.keys() == city.people
    assert all(name.isupper() for name in stored.values())


def test_replaced_and_dropped_items_release_their_checkpoints(work):
    city, table = City(scale=0.05), {"mine.ToDict": 300, "mine.DropSome": 400}
    work.run("status")
    work.script("""
        CREATE TRIGGER keep BEFORE DELETE ON crawlsuite_checkpoints
        BEGIN SELECT RAISE(IGNORE); END
    """)
    work.run("crawl", "los_angeles", "-O", "out.json", *pipelines(table), base_url=work.serve(city))
    kept = {uuid for uuid in city.people if uuid >= "4"}
    assert {person["uuid"] for person in work.feed("out.json") if person["mine"]} == kept
    assert set(work.column("SELECT uuid FROM attorneys")) == kept
    assert work.last_run()["items"]["new"] == len(kept)
    assert work.last_run()["dropped"] == {"not mine": len(city.people - kept)}
    listings = sum(n for path, n in city.hits.items() if path.split("/")[1] in city.areas)
    assert len(work.sql("SELECT 1 FROM crawlsuite_checkpoints WHERE key LIKE 'page %'")) == listings


def test_an_item_that_a_pipeline_spoils_is_not_stored(work):
    words = "crawl", "gutenberg", *pipelines({"mine.NoPrice": 300})
    work.start(*words, base_url=work.serve(Shop("gutenberg")), max_results=3).wait()
    assert work.last_run()["dropped"]["no readable price"] >= 3
    assert not work.sql("SELECT 1 FROM products")


def test_a_run_without_storage_refuses_to_start(work):
    city, off = City(scale=0.05), pipelines({"pipelines.persist.Persist": None})
    output = work.run("crawl", "los_angeles", *off, base_url=work.serve(city), status=1)
    assert "pipelines.persist.Persist is switched off" in output
    assert not city.hits
