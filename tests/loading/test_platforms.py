import pytest

from crawlsuite.loading.load import load_benchmarks, load_products

STORED = """SELECT b.sku, name, price, regular_price, cost, amount, units, brand, category
    FROM benchmarks b JOIN crawlsuite_benchmark_details ON row_id = id ORDER BY b.sku"""
EXPECTED = [
    ("C-1", "Orla Cola 330 ml - 6 Pack", 5, None, 2, 1980, "ml", "Orla", "Drinks"),
    ("C-2", "Orla Cola 330 ml - 24 Pack", 18, None, 8, 7920, "ml", "Orla", "Drinks"),
    ("M-1", "Stone Mug", 8, 10, 3, 1, "pcs", "Kiln", "Mugs"),
]
SHOPIFY = [
    "Handle,Title,Body (HTML),Vendor,Type,Option1 Name,Option1 Value,Variant SKU,Variant Grams,"
    "Variant Price,Variant Compare At Price,Image Src,Cost per item,Price / International",
    "mug,Stone Mug,<p>Hand <b>thrown</b></p>,Kiln,Mugs,Title,Default Title,M-1,400,8,10,,3,99",
    "mug,,,,,,,,,,,https://cdn.example/2.jpg,,",
    "cola,Orla Cola 330 ml,,Orla,Drinks,Pack,6 Pack,C-1,2300,5,,,2,99",
    "cola,,,,,,24 Pack,C-2,9000,18,0.00,,8,99",
]
NEWER_SHOPIFY = (
    "URL handle,Title,Description,Vendor,Type,Option1 name,Option1 value,SKU,Weight value (grams),"
    "Price,Compare-at price,Product image URL,Cost per item,Price / International"
)
WOO = [
    "ID,Type,SKU,Name,Weight (kg),Sale price,Regular price,Categories,Parent,Brands,"
    "Attribute 1 value(s),Cost of goods,Date sale price starts,Date sale price ends",
    "7,simple,M-1,Stone Mug,0.4,8,10,Mugs,,Kiln,,3,2001-01-01 0:00:00,",
    '8,variable,,Orla Cola 330 ml,,,,Drinks,,Orla,"6 Pack, 24 Pack",,,',
    '9,"variation, virtual",C-1,Orla Cola 330 ml - 6 Pack,2,4,5,,id:8,,6 Pack,2,,2001-01-01',
    "10,variation,C-2,Orla Cola 330 ml,9,15,18,,id:8,,24 Pack,8,2999-01-01,",
]
RUSSIAN_WOO = (
    "ID,Тип,Артикул,Имя,Вес (кг),Акционная цена,Базовая цена,Категории,Родительский,Бренды,"
    "Значения атрибутов 1,Cost of goods,Дата начала действия скидки,Дата окончания действия скидки"
)


@pytest.mark.parametrize("order", [1, -1])
@pytest.mark.parametrize(
    "lines", [SHOPIFY, [NEWER_SHOPIFY, *SHOPIFY[1:]], WOO, [RUSSIAN_WOO, *WOO[1:]]]
)
def test_an_export_loads_in_any_order_of_rows(file, work, lines, order):
    path = file("\n".join([lines[0], *lines[1:][::order]]))
    assert load_benchmarks(path).problems == []
    assert work.sql(STORED) == EXPECTED
    assert load_benchmarks(path, replace=True).unchanged == 3
    assert load_products(path, "rival").added == 3
    assert work.column("SELECT price FROM products ORDER BY sku") == [5, 18, 8]


def test_what_a_platform_knows_a_variant_by_is_kept(file, work):
    assert "Read as a Shopify export" in str(load_benchmarks(file("\n".join(SHOPIFY))))
    assert work.column("SELECT description FROM benchmarks")[0] == "Hand thrown"
    load_benchmarks(file("\n".join(WOO)))
    load_benchmarks(file("sku,name,price\nM-1,Mug,11"))
    assert work.sql(
        "SELECT handle, option1_name, option1_value, woocommerce_id, regular_price "
        "FROM crawlsuite_benchmark_details ORDER BY sku"
    )[1:] == [
        ("cola", "Pack", "24 Pack", "10", None),
        ("mug", "Title", "Default Title", "7", None),
    ]


def test_a_google_merchant_feed(file, work):
    feed = """id,title,link,price,sale_price,sale_price_effective_date,size,unit_pricing_measure
        A,Oil,https://a.example/a,9.00 EUR,7.00 EUR,2001-02-24T13:00-0800/2999-01-01T00:00Z,,750ml
        B,Shoe,https://a.example/b,60.00 EUR,50.00 EUR,2001-01-01T00:00Z/2001-02-01T00:00Z,42,
        C,Hat,https://a.example/c,20.00 EUR,10.00 EUR,soon,M,"""
    [problem] = load_products(file(feed.replace(",", "\t")), "rival").problems
    assert problem.startswith("row 4: the sale's date 'soon'")
    stored = work.sql("SELECT sku, price, amount, units FROM products")
    assert stored == [("A", 7, 750, "ml"), ("B", 60, None, None)]


def test_an_own_list_with_an_id_is_no_feed(file):
    summary = load_benchmarks(file("ID,Title,Price,Link,Weight,Unit\n1,Tea,5,,100,g"))
    assert (summary.layout, list(summary.columns)) == (None, ["name", "price", "amount", "units"])


def test_an_export_replaces_a_list_on_postgresql(postgres, work):
    for lines in SHOPIFY, SHOPIFY[:-1]:
        (work.folder / "p.csv").write_text("\n".join(lines))
        outputs = [
            work.run("load", *what, "p.csv", "--replace")
            for what in (["benchmarks"], ["products", "--store=rival"])
        ]
    assert all("2 unchanged, 1 removed" in output for output in outputs)
