from scrapy.settings import Settings

from crawlsuite.demo.tour import Tour
from crawlsuite.middlewares.proxy import uses_proxy


def test_the_demo_runs_every_job_in_a_database_of_its_own(work):
    output = work.run("demo")
    assert not work.database.exists()
    work.database = work.folder / "crawlsuite-demo" / "demo.db"
    assert set(work.column("SELECT status FROM crawlsuite_runs")) == {"complete"}
    assert "1 rendered" in output
    matched = "SELECT DISTINCT crawler_id FROM products JOIN product_benchmark ON id = product_id"
    assert len(work.column(matched)) >= 3
    events = set(work.column("SELECT event FROM crawlsuite_prices"))
    assert events == {"new", "repriced", "gone", "out_of_stock", "back_in_stock"}
    assert len(work.column("SELECT DISTINCT date(seen_at) FROM crawlsuite_prices")) >= 3
    assert work.column("SELECT reason FROM crawlsuite_pairs WHERE kind = 'near_miss'")
    assert "Earl Grey" in work.database.with_name("report.html").read_text()
    assert "T-101" in work.database.with_name("reprice.csv").read_text()
    assert work.column("SELECT status FROM crawlsuite_jobs") == ["done"]


def test_the_demo_goes_round_the_environments_proxy(tmp_path, monkeypatch):
    monkeypatch.setenv("http_proxy", "http://127.0.0.1:1")
    assert uses_proxy(Settings())
    assert not uses_proxy(Settings(dict(s.split("=", 1) for s in Tour(tmp_path, []).settings)))
