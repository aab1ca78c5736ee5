import pkgutil
import re
from dataclasses import fields
from pathlib import Path

import pytest
from scrapy.settings import Settings
from scrapy.spiderloader import SpiderLoader

from crawlsuite import commands, settings
from crawlsuite.extract.selectors import Selectors
from crawlsuite.middlewares.addon import DEFAULTS

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
MANUAL = "\n".join(page.read_text() for page in PAGES)
SPIDERS = SpiderLoader.from_settings(Settings({"SPIDER_MODULES": settings.SPIDER_MODULES}))


@pytest.mark.parametrize(
    "name", [module.name for module in pkgutil.iter_modules(commands.__path__)]
)
def test_every_command_is_documented(name):
    assert re.search(rf"(crawlsuite|scripts/run) {name}\b", MANUAL)


@pytest.mark.parametrize("name", SPIDERS.list())
def test_every_spider_is_documented_with_its_arguments(name):
    pages = [text for page in PAGES[1:] if f"`{name}`" in (text := page.read_text())]
    arguments = SPIDERS.load(name).arguments()
    assert any(all(f"`{argument}" in text for argument in arguments) for text in pages)


def test_every_setting_is_documented():
    from scrapy.settings import default_settings

    configuration = (ROOT / "docs/configuration.md").read_text()
    ours = [name for name in (*settings.options, *DEFAULTS) if not hasattr(default_settings, name)]
    assert [name for name in ours if f"`{name}`" not in configuration] == []


def test_every_selector_is_documented():
    assert [field.name for field in fields(Selectors) if f"`{field.name}`" not in MANUAL] == []


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_the_readme_lists_every_page(page):
    assert page.name == "README.md" or f"docs/{page.name}" in PAGES[0].read_text()


def anchors_of(page):
    """As GitHub makes them from the headings."""
    prose = re.sub(r"^```.*?^```", "", page.read_text(), flags=re.DOTALL | re.MULTILINE)
    headings = re.findall(r"^#+ (.+)", prose, re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


def leads_somewhere(page, link):
    file, _, anchor = link.partition("#")
    target = page.parent / file if file else page
    return target.exists() and (not anchor or anchor in anchors_of(target))


@pytest.mark.parametrize("page", [*PAGES, ROOT / "CHANGELOG.md"], ids=lambda page: page.name)
def test_links_lead_to_a_file_and_a_heading(page):
    links = re.findall(r"\]\((?!https?:)([^)]+)", page.read_text())
    assert [link for link in links if not leads_somewhere(page, link)] == []


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_the_paths_and_modules_that_it_names_are_real(page):
    text, packages = page.read_text(), "(?:crawlsuite|spiders|pipelines)"
    paths = re.findall(rf"`((?:{packages}|scripts|tests)/[a-z0-9_./]*)[` ]", text)
    assert [path for path in paths if not (ROOT / path).exists()] == []
    for name in re.findall(rf"(?:`|from |import )({packages}(?:\.\w+){{2,}})", text):
        pkgutil.resolve_name(name)
