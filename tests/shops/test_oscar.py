"""Real shop software that the reader has no file for, crawled while its database changes."""

import json
import subprocess
import sys
from pathlib import Path

import pytest

pytestmark = pytest.mark.slow

PACKAGES = "django-oscar[sorl-thumbnail]==4.2.1 whoosh==2.7.4"
SHOP = Path(__file__).parents[2] / "fixtures/oscar/shop.py"
PARENT = "GD-200"  # Its page shows a child's price, so it may be stored or not.
CATEGORIES = {
    "Tools > Digging": ("Spade", "Trowel"),
    "Tools > Cutting": ("Shears",),
    "Watering": ("Hose Reel", "Sprinkler"),
}
MAKES = ("Ashdown", "Bramley", "Cotswold", "Dartmoor", "Exmoor", "Fenland", "Grasmere")


@pytest.fixture(scope="module")
def python(request):
    """An interpreter that has Oscar. It is kept in pytest's cache."""
    folder = request.config.cache.mkdir("oscar")
    python, installed = folder / "bin/python", folder / "installed"
    if not (python.exists() and installed.exists() and installed.read_text() == PACKAGES):
        subprocess.run([sys.executable, "-m", "venv", "--clear", folder], check=True)
        subprocess.run([python, "-m", "pip", "install", "-q", *PACKAGES.split()], check=True)
        installed.write_text(PACKAGES)
    return python


def catalogue():
    kinds = [(category, kind) for category, some in CATEGORIES.items() for kind in some]
    named = [(category, f"{make} {kind}") for category, kind in kinds for make in MAKES]
    wares = {
        f"GD-{100 + n}": {"name": name, "category": category, "price": 7.25 + 3 * n, "stock": 5}
        for n, (category, name) in enumerate(named)
    }
    wares["GD-103"]["stock"] = 0
    # Only its parent's page links to a child's.
    wares[PARENT] = {"name": "Potting Gloves", "category": "Tools"}
    for upc, size, price in [("GD-201", "Small", 8.5), ("GD-202", "Large", 9.5)]:
        name = f"Potting Gloves {size}"
        wares[upc] = {"name": name, "parent": PARENT, "price": price, "stock": 2}
    return wares


@pytest.mark.parametrize("flags", [["--sitemap"], []], ids=["sitemap", "links"])
def test_a_second_crawl_finds_exactly_what_was_edited(work, python, flags):
    log = work.cleanup.enter_context((work.folder / "oscar.txt").open("w"))
    server = subprocess.Popen(
        [python, SHOP, "serve", *flags], cwd=work.folder, stdout=subprocess.PIPE, stderr=log
    )
    work.cleanup.enter_context(server)
    work.cleanup.callback(server.kill)
    address = server.stdout.readline().decode().strip()
    assert address, Path(log.name).read_text()

    def crawl(wares):
        """Stocks the shop, checks what a crawl stores, and gives the ids of the rows by name."""
        stock = json.dumps(wares).encode()
        subprocess.run([python, SHOP, "stock"], cwd=work.folder, input=stock, check=True)
        work.run("crawl", "store", "-s", "BROWSERS=0", url=address)
        work.run("export", "products", "-o", "products.json")
        rows = [row for row in work.feed("products.json") if row["name"] != wares[PARENT]["name"]]
        assert sorted((r["name"], r["price"], r["currency"], r["availability"]) for r in rows) == [
            (one["name"], one["price"], "GBP", "InStock" if one["stock"] else "OutOfStock")
            for one in sorted(wares.values(), key=lambda one: one["name"])
            if "price" in one
        ]
        assert all("/en-gb/" in row["url"] for row in rows)
        return dict(work.sql("SELECT name, id FROM products"))

    wares = catalogue()
    before = crawl(wares)
    wares["GD-110"]["price"] = 35.99
    wares["GD-103"]["stock"], wares["GD-120"]["stock"] = 4, 0
    wares["GD-300"] = {"name": "Hebden Rake", "category": "Tools", "price": 21.4, "stock": 1}
    del before[wares.pop("GD-131")["name"]]
    after = crawl(wares)
    assert before.items() < after.items()
    items = work.last_run()["items"]
    assert [items.get(outcome) for outcome in ("new", "changed", "gone")] == [1, 3, 1]
