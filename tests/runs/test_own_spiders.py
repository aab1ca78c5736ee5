import re
from pathlib import Path

import pytest

from crawlsuite.demo.news import News

PAGE = (Path(__file__).parents[2] / "docs/own-spiders.md").read_text()
AUSTIN = re.search(r"```python\n(.*?)```", PAGE, re.DOTALL)[1]
PLAIN = """
import scrapy
from spiders.words import WORD

class Plain(scrapy.Spider):
    name = "plain"
    custom_settings = {"ITEM_PIPELINES": {"pipelines.shout.Shout": 300}}

    async def start(self):
        yield scrapy.Request(self.url)

    def parse(self, response):
        yield {"word": WORD}
"""
SHOUT = """
class Shout:
    def process_item(self, item):
        return {"word": item["word"].upper()}
"""


def write(work, files):
    for name, text in files.items():
        (work.folder / name).parent.mkdir(parents=True, exist_ok=True)
        (work.folder / name).write_text(text)


@pytest.mark.parametrize(
    "files",
    [
        {"spiders/austin.py": AUSTIN},
        {"spiders/austin.py": AUSTIN, "spiders/__init__.py": "", "pipelines.py": ""},
        {"spiders/cities/austin.py": AUSTIN, "spiders/cities/__init__.py": ""},
        {"spiders/texas/south/austin.py": AUSTIN, "spiders/notes.txt": ""},
        {"mine/austin.py": AUSTIN, "config/default.yaml": "spider_modules: [mine]"},
    ],
    ids=lambda files: " ".join(files),
)
def test_the_working_folders_spiders_are_found_beside_ours(work, files):
    write(work, files)
    work.env["PYTHONSAFEPATH"] = "" if "pipelines.py" in files else "1"
    names = work.run("list").splitlines()
    assert {"austin", "chicago", "store"} <= set(names)
    assert not [name for name in names if " " in name]


def test_a_plain_spider_runs_with_its_own_modules_and_pipeline(work):
    write(
        work,
        {
            "spiders/plain.py": PLAIN,
            "spiders/words.py": "WORD = 'tea'",
            "pipelines/__init__.py": "",
            "pipelines/shout.py": SHOUT,
        },
    )
    work.run("crawl", "plain", "-O", "out.json", url=f"{work.serve(News())}/plain/1")
    assert work.feed("out.json") == [{"word": "TEA"}]


def test_a_file_that_one_of_ours_hides_is_named(work):
    write(work, {"spiders/articles.py": AUSTIN})
    assert re.search(r"Rename \S+articles.py", work.run("list"))


def test_a_backup_folder_is_not_taken_for_the_package(work):
    write(work, {"spiders/cities.old/austin.py": AUSTIN})
    assert "austin" not in work.run("list")


@pytest.mark.parametrize(
    ("text", "line"),
    [
        ("import scrapy\nclass Broken(\n", "line 2: SyntaxError: '(' was never closed"),
        ("\n\nimport absent\n", "line 3: ModuleNotFoundError: No module named 'absent'"),
        ("import json\njson.loads('')\n", "line 2: JSONDecodeError: Expecting value"),
    ],
)
@pytest.mark.parametrize("command", [("list",), ("crawl", "austin")], ids=" ".join)
def test_a_broken_file_is_named_with_its_line(work, command, text, line):
    write(work, {"spiders/austin.py": AUSTIN, "spiders/texas/broken.py": text})
    [said] = work.run(*command, status=1).splitlines()
    assert said.startswith(f"error: spiders/texas/broken.py, {line}")


def test_small_o_adds_to_the_file_without_a_warning(work):
    files = {"spiders/plain.py": PLAIN, "spiders/words.py": "WORD = 'tea'"}
    write(work, files | {"pipelines/shout.py": SHOUT, "out.jsonl": '{"word": "OLD"}\n'})
    said = work.run("crawl", "plain", "-o", "out.jsonl", url=f"{work.serve(News())}/plain/1")
    assert "Warning" not in said
    assert (work.folder / "out.jsonl").read_text() == '{"word": "OLD"}\n{"word": "TEA"}\n'


def test_a_list_of_numbers_reaches_a_csv_file(work):
    spider = PLAIN.replace('"pipelines.shout.Shout": 300', "")
    write(work, {"spiders/plain.py": spider, "spiders/words.py": "WORD = [1, 2.5]"})
    work.run("crawl", "plain", "-O", "out.csv", url=f"{work.serve(News())}/plain/1")
    assert (work.folder / "out.csv").read_text().splitlines() == ["word", "1 ; 2.5"]
