"""Articles: accuracy on labelled pages, speed against two peers, and what the fallbacks add."""

import time
from collections.abc import Callable
from pathlib import Path

from aiohttp import web

from crawlsuite.articles.reading.page import read_page
from crawlsuite.demo.news import KINDS, News
from crawlsuite.demo.server import Site, serve
from scripts.benchmarks.article_scores import print_scores, read_labelled
from scripts.benchmarks.harness import Bench, crawlsuite, peer_spider, report
from scripts.benchmarks.peers.trafilatura_articles import extract

SETS = ("articles-aeb", "articles-wcxb", "pages-wcxb")
PEERS = {"trafilatura": "trafilatura_articles", "readability-lxml": "plain_articles"}
COPIES = 2
# Saved pages refer to outside hosts, so no browser may open them.
OFFLINE = ("-s", "BROWSERS=0", "-s", "METAREFRESH_ENABLED=0")


def run(bench: Bench) -> None:
    _hard_mix(bench)
    if not bench.data:
        print("Accuracy and speed need --data, a folder that holds", ", ".join(SETS))
        return
    pages = {
        f"/{name}/{file.name.partition('.')[0]}": file.read_bytes()
        for name in SETS
        for file in sorted((bench.data / name).glob("*.html.gz"))
    }
    with serve(saved_site(pages)) as address:
        _accuracy(bench, bench.data, address, list(pages))
        _reading_speed(bench.data)
        everything = [f"{address}{path}?{n}" for n in range(COPIES) for path in pages]
        for urls in (everything[:1], everything[::10], everything):
            listed, repeat = url_file(bench, urls), 7 if len(urls) == 1 else None
            ours = bench.time(
                f"crawlsuite, {len(urls)} pages", _crawl(listed, *OFFLINE), repeat=repeat
            )
            for library, spider in PEERS.items():
                label = f"Scrapy with {library}, {len(urls)} pages"
                peer = bench.time(label, peer_spider(spider, urls=listed), repeat=repeat)
                report(f"faster than Scrapy with {library}", peer.wall / ours.wall)


def _accuracy(bench: Bench, data: Path, address: str, paths: list[str]) -> None:
    listed = url_file(bench, [address + path for path in paths])
    run = bench.time(
        "crawlsuite, on the pages that it was trained on", _crawl(listed, *OFFLINE), repeat=1
    )
    texts = dict(run.rows("SELECT url, coalesce(content, '') FROM articles"))
    pages = [page for name in SETS for page in read_labelled(data / name)]
    print_scores("crawlsuite", ((page, texts.get(f"{address}/{page.name}", "")) for page in pages))


def _reading_speed(data: Path) -> None:
    """From bytes to text and metadata, in one process. Only crawlsuite writes Markdown as well."""
    readers: dict[str, Callable[[bytes, str], object]] = {
        "crawlsuite": lambda body, url: read_page(body, "text/html; charset=utf-8", url),
        "trafilatura": lambda body, url: extract(body.decode(), url),
    }
    for name in SETS:
        pages = [(page.html.encode(), page.url) for page in read_labelled(data / name)]
        spent = dict.fromkeys(readers, 0.0)
        for reader, read in readers.items():
            read(*pages[0])  # Loads what is loaded once.
            started = time.process_time()
            for page in pages:
                read(*page)
            spent[reader] = (time.process_time() - started) / len(pages)
            print(f"{reader}, reading {name}: {1000 * spent[reader]:.1f} CPU ms a page")
        report("faster than trafilatura", spent["trafilatura"] / spent["crawlsuite"])


def _hard_mix(bench: Bench) -> None:
    with serve(News()) as address:
        paths = [f"/{kind}/{n}" for kind in KINDS for n in range(5)]
        listed = url_file(bench, [address + path for path in paths])
        for label, setting in [
            ("plain fetch alone", "BROWSERS=0"),
            ("with the browser", "BROWSERS=4"),
            ("with the browser and the API", f"CRAWLER_API_URL={address}/crawl"),
        ]:
            run = bench.time(
                f"{len(paths)} hard pages, {label}", _crawl(listed, "-s", setting), repeat=1
            )
            text, any_ = run.rows(
                "SELECT avg(content NOT NULL), avg(method != 'none') FROM articles"
            )[0]
            print(f"  text for {text:.0%}, text or description for {any_:.0%}")


def saved_site(pages: dict[str, bytes]) -> Site:
    async def site(request: web.BaseRequest) -> web.Response:
        if request.path not in pages:
            return web.Response(status=404)
        headers = {"Content-Encoding": "gzip", "Content-Type": "text/html; charset=utf-8"}
        return web.Response(body=pages[request.path], headers=headers)

    return site


def url_file(bench: Bench, urls: list[str]) -> Path:
    path = bench.folder / "urls.txt"
    path.write_text("\n".join(urls))
    return path


def _crawl(listed: Path, *settings: str) -> list[str]:
    return crawlsuite("crawl", "articles", *settings, urls=listed)
