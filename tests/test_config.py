import pytest
from scrapy.crawler import Crawler
from scrapy.settings import Settings

from crawlsuite import __version__
from crawlsuite.config import read_overrides
from spiders.stores.any_store import AnyStore

NAMES = ("APP_DATABASE_URL", "BROWSERS")


def test_later_sources_win(tmp_path, monkeypatch):
    def database():
        return read_overrides(NAMES, tmp_path)["APP_DATABASE_URL"]

    monkeypatch.delenv("APP_DATABASE_URL", raising=False)
    monkeypatch.delenv("APP_ENV", raising=False)
    (tmp_path / "config").mkdir()
    for name in ("default", "local", "prod"):
        (tmp_path / "config" / f"{name}.yaml").write_text(f"database_url: {name}.db")
    assert database() == "local.db"
    (tmp_path / ".env").write_text("APP_ENV=prod")
    assert database() == "prod.db"
    (tmp_path / ".env").write_text("\ufeffAPP_DATABASE_URL=dotenv.db\r\n")
    assert database() == "dotenv.db"
    monkeypatch.setenv("APP_DATABASE_URL", "environment.db")
    assert database() == "environment.db"


def test_bad_yaml_is_named(tmp_path):
    (tmp_path / "config").mkdir()
    (tmp_path / "config" / "default.yaml").write_text("a: [")
    with pytest.raises(SystemExit, match=r"default\.yaml is not valid YAML"):
        read_overrides(NAMES, tmp_path)


def test_a_mistyped_setting_or_command_is_named(work):
    (work.folder / "config").mkdir()
    hubs = "zmq_crawlers_pub: tcp://127.0.0.1:5551\nzmq_crawlers_sub: tcp://127.0.0.1:5550"
    (work.folder / "config" / "default.yaml").write_text(hubs)
    assert "warning" not in work.run("load", "--help") + work.run("status")
    (work.folder / "config" / "default.yaml").write_text("databse_url: mine.db")
    assert "Did you mean APP_DATABASE_URL?" in work.run("status")
    assert "Did you mean categorise?" in work.run("categorize", status=2)
    assert work.run("--version") == f"crawlsuite {__version__}\n"


def test_the_users_concurrency_outranks_a_spiders():
    settings = Settings()
    settings.set("CONCURRENT_REQUESTS_PER_DOMAIN", 1, "project")
    spider = AnyStore.from_crawler(Crawler(AnyStore, settings), store="leafy")
    assert spider.settings["CONCURRENT_REQUESTS_PER_DOMAIN"] == 1
