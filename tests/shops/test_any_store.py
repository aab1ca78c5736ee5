import pytest
from aiohttp import web

from crawlsuite.demo.shops import Shop
from crawlsuite.demo.webshop import KINDS, WebShop

OFFERS = "SELECT name, sku, price FROM products"


@pytest.mark.parametrize("kind", KINDS)
def test_a_shop_is_read_from_its_address(work, kind):
    shop = WebShop(kind, 6 if kind == "shell" else 150)
    work.run("crawl", "store", url=work.serve(shop))
    assert set(work.sql(OFFERS)) == shop.expected()
    assert work.column("SELECT selector FROM crawlers") == ["127.0.0.1"]
    assert not [path for path in shop.hits if "cart" in path or "search" in path]
    if kind != "shell":
        assert shop.hits.total() <= 1.3 * len(shop.products)


@pytest.mark.parametrize("kind", ["shopify", "woocommerce"])
def test_a_feed_and_the_pages_give_the_same_rows(work, kind):
    shop = WebShop(kind, 30)
    address = work.serve(shop)
    assert "platform's feed" in work.run("crawl", "store", url=address)
    rows = work.sql("SELECT id, url, price FROM products")
    shop.has_feed = False
    assert "from the sitemap" in work.run("crawl", "store", url=address, accept="source")
    assert work.sql("SELECT id, url, price FROM products") == rows


def test_the_refresh_rules_hold(work):
    shop = WebShop("sitemap", 30)
    work.run("crawl", "store", url=work.serve(shop), store="leafy")
    shop.products.pop()
    work.run("crawl", "store", store="leafy")
    before = set(work.sql(OFFERS))
    assert before == shop.expected()
    del shop.products[5:]
    assert "accept_shrink" in work.run("crawl", "store", store="leafy", status=1)
    assert set(work.sql(OFFERS)) == before


@pytest.mark.parametrize("name", ["gutenberg", "rusteaco"])
def test_a_built_in_store_needs_no_selectors(work, name):
    shop = Shop(name)
    work.run("crawl", "store", url=(address := work.serve(shop)))
    expected = sorted((item.name, item.price) for item in shop.expected(address))
    assert sorted(work.sql("SELECT name, price FROM products")) == expected


def test_pinned_selectors_overrule_the_reader(work):
    shop = Shop("gutenberg", 5)
    shop.rewrite = lambda html: html.replace("</h1>", '</h1><i id="ours">X-1</i>')
    address = work.serve(shop)
    declaration = work.folder / "config/stores/mine.yaml"
    declaration.parent.mkdir(parents=True)
    declaration.write_text(f"home: {address}\nselectors:\n  sku: 'i#ours'\n")
    work.run("crawl", "store", store="mine")
    assert work.column("SELECT sku FROM products") == ["X-1"] * 5
    shown = work.run("inspect", address + shop.products[0].path, "--store", "mine")
    assert "selector i#ours" in shown
    assert str(shop.products[0].price) in shown
    for mistake, message in [("prize: b", "Try: price"), ("price: 'b['", "not a CSS selector")]:
        declaration.write_text(mistake)
        assert message in work.run("crawl", "store", store="mine", status=2)


def test_a_refresh_uses_the_selectors_that_a_crawl_was_given(work):
    shop = Shop("gutenberg", 5)
    shop.rewrite = lambda html: html.replace("</h1>", '</h1><i id="ours">X-1</i>')
    given, own = work.folder / "pins.yaml", work.folder / "config/stores/mine.yaml"
    arguments = {"url": work.serve(shop), "store": "mine", "selectors": given.name}
    given.write_text("sku: 'i#ours'")
    work.run("crawl", "store", max_results=1, **arguments)
    assert not own.exists()
    assert "pins.yaml was copied" in work.run("crawl", "store", **arguments)
    work.run("refresh")
    assert work.column("SELECT sku FROM products") == ["X-1"] * 5
    given.write_text("sku: '#ours'")
    assert "not pins.yaml" in work.run("crawl", "store", **arguments)
    assert own.read_text() == "sku: 'i#ours'"


def test_a_page_that_is_no_product_is_named(work):
    address = work.serve(WebShop("sitemap", 10))
    assert "not a product page" in work.run("crawl", "store", urls=f"{address}/", status=1)
    assert "does not look like a product" in work.run("inspect", address, status=1)


def hand_written_shop(on_sale, in_sitemap, posts=0):
    async def site(request):
        def page(body):
            return web.Response(text=f"<html><body>{body}</body></html>", content_type="text/html")

        match request.path.split("/")[1:]:
            case ["sitemap.xml"]:
                paths = [f"/tea/{n}" for n in in_sitemap] + [f"/brewing-{n}" for n in range(posts)]
                urls = "".join(f"<url><loc>http://{request.host}{p}</loc></url>" for p in paths)
                return web.Response(text=f"<urlset>{urls}</urlset>")
            case ["tea", n] if int(n) in on_sale:
                return page(
                    f'<h1>Tea {n}</h1><p class="price">$1{n}.50</p><button>Add to cart</button>'
                )
            case ["tea", _]:
                raise web.HTTPMovedPermanently("/teas")
            case ["teas"]:
                number = int(request.query.get("page", 1))
                cards = (
                    f'<a href="/tea/{n}">Tea {n}</a>' for n in on_sale[6 * number - 6 : 6 * number]
                )
                return page(f'<h1>Teas</h1>{"".join(cards)}<a href="?page={number + 1}">Next</a>')
            case [post] if post.startswith("brewing"):
                return page("<h1>How to brew</h1><p>Boil water. A kettle costs $20.00 or so.</p>")
        return page('<h1>Welcome</h1><a href="/teas">Teas</a>')

    return site


def test_a_partial_sitemap_posts_that_name_a_price_and_redirects(work):
    on_sale = list(range(60))
    address = work.serve(hand_written_shop(on_sale, range(30), posts=5))
    work.run("crawl", "store", url=address)
    assert set(work.column("SELECT name FROM products")) == {f"Tea {n}" for n in range(60)}
    del on_sale[:3]
    assert "marked missing" in work.run("crawl", "store", url=address, status=1)
    assert work.last_run()["pages"]["fetched"] < 100
    assert "3 gone" in work.run("crawl", "store", url=address)


def test_a_list_that_opens_with_no_address_is_told_so(work):
    (work.folder / "pages.txt").write_text("Our rivals\nhttps://shop.example/tea\n")
    said = work.run("crawl", "store", urls="pages.txt", status=2)
    assert "urls must be an http:// or https:// address, not 'Our rivals'" in said
