def test_the_demo_runs_every_job_in_a_database_of_its_own(work):
    output = work.run("demo")
    assert not work.database.exists()
    work.database = work.folder / "crawlsuite-demo" / "demo.db"
    assert set(work.column("SELECT status FROM crawlsuite_runs")) == {"complete"}
    assert "1 rendered" in output
    matched = "SELECT DISTINCT crawler_id FROM products JOIN product_benchmark ON id = product_id"
    assert len(work.column(matched)) == 5
    assert work.column("SELECT count(*) FROM crawlsuite_prices WHERE event = 'repriced'") != [0]
    assert "Лунцзин" in work.database.with_name("report.html").read_text()
    assert work.column("SELECT status FROM crawlsuite_jobs") == ["done"]
