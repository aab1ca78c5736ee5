"""The plain spider's crawl in Crawlee, with its storage in memory and 30 requests in flight."""

import asyncio
import json
import sys
from pathlib import Path
from typing import TextIO

from crawlee import ConcurrencySettings
from crawlee.crawlers import ParselCrawler, ParselCrawlingContext
from crawlee.storage_clients import MemoryStorageClient

from scripts.benchmarks.peers import attorney_fields as fields


async def crawl(base_url: str, output: TextIO) -> None:
    seen: set[str] = set()
    crawler = ParselCrawler(
        storage_client=MemoryStorageClient(),
        concurrency_settings=ConcurrencySettings(
            min_concurrency=30, desired_concurrency=30, max_concurrency=30
        ),
    )

    @crawler.router.default_handler
    async def handle(context: ParselCrawlingContext) -> None:
        page, url = context.selector, context.request.url
        if url == base_url + fields.CITY_PATH:
            await context.add_requests([base_url + path for path in fields.area_paths(page)])
            return
        if "?" not in url:
            await context.add_requests(fields.later_pages(page, url))
        output.writelines(json.dumps(row) + "\n" for row in fields.new_attorneys(page, seen))

    await crawler.run([base_url + fields.CITY_PATH])


if __name__ == "__main__":
    with Path("attorneys.jsonl").open("w") as file:
        asyncio.run(crawl(sys.argv[1], file))
