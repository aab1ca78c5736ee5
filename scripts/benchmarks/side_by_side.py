"""A refresh of ten slow shops, against a refresh of the slowest alone."""

import asyncio
from contextlib import ExitStack
from pathlib import Path

from aiohttp import web

from crawlsuite.demo.server import Site, serve
from crawlsuite.demo.webshop import WebShop
from scripts.benchmarks.harness import Bench, crawlsuite, measure, report

SHOPS, PRODUCTS = 10, 60


def slowed(shop: WebShop, seconds: float) -> Site:
    async def site(request: web.BaseRequest) -> web.StreamResponse:
        await asyncio.sleep(seconds)
        return await shop(request)

    return site


def run(bench: Bench) -> None:
    shops = [WebShop("sitemap", PRODUCTS, seed) for seed in range(SHOPS)]
    with ExitStack() as sites:
        urls = [sites.enter_context(serve(slowed(s, 1 - n / 50))) for n, s in enumerate(shops)]

        def refresh(count: int) -> float:
            def add(folder: Path) -> None:
                for home in urls[:count]:
                    measure(crawlsuite("stores", "add", home), folder)

            command = crawlsuite("refresh", "-s", "BROWSERS=0")
            timing = bench.time(f"refresh of {count}", command, before=add)
            stored = timing.value("SELECT count(*) FROM products")
            assert stored == sum(len(shop.expected()) for shop in shops[:count])
            return timing.wall

        report("ten shops against the slowest", refresh(SHOPS) / refresh(1))
