def test_loaded_prices_have_a_history(work):
    for price in (200, 250):
        (work.folder / "theirs.csv").write_text(f"sku,name,price\n007,Сенча,{price}\n8,Габа,\n")
        work.run("load", "products", "theirs.csv", "--store", "market")
    assert work.sql("SELECT event, sku, price FROM crawlsuite_prices ORDER BY id") == [
        ("new", "007", 200),
        ("repriced", "007", 250),
    ]
    assert "Wrote 2 rows" in work.run("export", "changes", "-o", "changes.json")
