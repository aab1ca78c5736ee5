import pytest
from openpyxl import Workbook
from scrapy.exceptions import UsageError

from crawlsuite.runs.url_lists import url_list
from tests.fetching.harness import Site

URLS = ["https://a.test/1?x=1,2", "https://a.test/чай#7"]


@pytest.mark.parametrize(
    "text",
    [
        "{0}\n{1}",
        "\ufeff{0}\r\n\r\n  {1}  \r\n",
        '# mine\n"{0}"\n{1}\n{0}\n',
        '["{0}",\n "{1}"]',
    ],
)
def test_a_list_reads_the_same_however_it_was_saved(tmp_path, text):
    (tmp_path / "urls.txt").write_bytes(text.format(*URLS).encode())
    assert url_list(str(tmp_path / "urls.txt")) == URLS


def test_one_url_and_a_json_list():
    assert url_list(URLS[0]) == URLS[:1]
    assert url_list(f'["{URLS[0]}", "{URLS[1]}"]') == URLS


@pytest.mark.parametrize(
    ("value", "cause"),
    [("nowhere.txt", "No such file"), ("[1]", "only addresses"), ("[oops", "not a JSON list")],
)
def test_a_bad_list_names_its_cause(value, cause):
    with pytest.raises(UsageError, match=cause):
        url_list(value)


def test_addresses_typed_in_a_row():
    typed = "http://a.test/1,2,https://b.test/, http://c.test/ http://d.test/"
    assert url_list(typed) == [
        "http://a.test/1,2",
        "https://b.test/",
        "http://c.test/",
        "http://d.test/",
    ]


@pytest.mark.parametrize(
    "text",
    [
        'url,title\n"{0}",Harbour\n{1},"Bridge, old"\n',
        "\ufeffTitle;Picture;Link\r\nOne;a.test/1.jpg;{0}\r\n;;\r\nTwo;a.test/2.jpg;{1}",
        "{0}\tThe harbour\n{1}\tThe bridge\n",
        "1;{0}\n2;{1}\n",
        "source;story;file\ndaily.example;{0};a.pdf\nweekly.example;{1};b.pdf\n",
        "url;image\n;to come\n{0};http://a.test/1.jpg\n{1};http://a.test/2.jpg\n",
        "url\n{0}\n{1}\n",
        "Reading list\n\nURL\n{0}\n{1}\n",
        "sep=,\r\n# Exported: 2026-03-01\r\nСсылка\r\n{0}\r\n{1}\r\n",
    ],
)
def test_a_list_may_have_other_columns(tmp_path, text):
    (tmp_path / "urls.csv").write_bytes(text.format(*URLS).encode())
    assert url_list(str(tmp_path / "urls.csv")) == URLS


def test_a_workbook_and_a_table_with_two_columns_of_addresses(tmp_path):
    book = Workbook()
    for row in [("Saved", "Story"), *enumerate(URLS)]:
        book.active.append(row)
    book.save(tmp_path / "urls.xlsx")
    assert url_list(str(tmp_path / "urls.xlsx")) == URLS
    (tmp_path / "two.csv").write_text("from;to\n{};{}".format(*URLS))
    with pytest.raises(UsageError, match="several columns"):
        url_list(str(tmp_path / "two.csv"))


@pytest.mark.parametrize(
    ("encoding", "text"),
    [
        ("cp1252", "Título;URL\r\nCafé “à la mer”;{0}\r\nGrüße;{1}\r\n"),
        ("cp1251", "Ссылка\r\n{0}\r\n{1}\r\n# Новости чайного рынка за неделю"),
        ("cp932", "題名,url\r\nお茶の表示について,{0}\r\n新しいソフト,{1}\r\n"),
        ("utf-16", "Title\tLink\r\nЧай\t{0}\r\nCafé\t{1}\r\n"),
        ("utf-16", '["{0}", "{1}"]'),
    ],
)
def test_a_list_as_windows_saves_it(tmp_path, encoding, text):
    urls = URLS if encoding == "utf-16" else ["https://a.test/1", "https://a.test/caf%C3%A9"]
    (tmp_path / "urls.csv").write_bytes(text.format(*urls).encode(encoding))
    assert url_list(str(tmp_path / "urls.csv")) == urls


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        *((data, "lists no addresses") for data in (b"", b"\r\n \n", b"# none\n", b"url\n", b"[]")),
        (b"title,url\r\n", "no column of addresses"),
        (URLS[1].encode("cp1251"), "does not say its encoding"),
        (b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1\0\0\0", "neither XLSX nor text"),
        (b'{"version": "https://jsonfeed.org/version/1.1"}', "give its address"),
    ],
)
def test_a_bad_file_names_its_cause(tmp_path, data, cause):
    (tmp_path / "urls.csv").write_bytes(data)
    with pytest.raises(UsageError, match=cause):
        url_list(str(tmp_path / "urls.csv"))


@pytest.mark.parametrize("spider", ["articles", "gutenberg", "store"])
def test_no_spider_crawls_an_empty_list(work, spider):
    (work.folder / "urls.txt").touch()
    place = {"gutenberg": "base_url", "store": "url"}.get(spider)
    shop = {place: work.serve(Site())} if place else {}
    output = work.run("crawl", spider, status=2, urls="urls.txt", **shop)
    assert "urls.txt lists no addresses" in output
