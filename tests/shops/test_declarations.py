import pytest
from scrapy.exceptions import UsageError

from crawlsuite.extract.selectors import Selectors
from crawlsuite.shops.declarations import Declaration, read_declaration


def read(tmp_path, text):
    (tmp_path / "shop.yaml").write_text(text)
    return read_declaration("shop", str(tmp_path / "shop.yaml"))


def test_selectors_stand_at_the_top_or_under_their_own_name(tmp_path):
    text = "home: http://a.test/\nconcurrency: '2'\nidentity:\nprice: b\nselectors:\n  sku: i"
    expected = Declaration("http://a.test/", 2, None, Selectors(price="b", sku="i"))
    assert read(tmp_path, text) == expected
    assert read(tmp_path, "") == read(tmp_path, "selectors:") == Declaration()


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("concurency: 2", "'concurency' means nothing here. Try: concurrency"),
        ("selectors:\n  prize: b", "'prize' means nothing here. Try: price"),
        ("5: b", "'5' means nothing here"),
        ("price: #cost", "price must be text. Put quotes"),
        ("selectors:\n  price: [itemprop]", "price must be text. Put quotes"),
        ("price: 'b['", "is not a CSS selector"),
        ("selectors: b", "selectors must hold"),
        ("concurrency: 0", "concurrency: it should be greater than or equal to 1, not 0"),
        ("concurrency: many", "concurrency: it should be a valid integer"),
        ("home: a.test", "home must be an http"),
        ("identity: '('", "unterminated subpattern"),
    ],
)
def test_a_mistake_is_named_with_its_file(tmp_path, text, message):
    with pytest.raises(UsageError, match=f"shop.yaml: .*{message}"):
        read(tmp_path, text)
