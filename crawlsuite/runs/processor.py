"""Tells the writer when an item is through the pipelines, which may have replaced it on the way."""

from typing import Any

from scrapy.exceptions import DropItem
from scrapy.pipelines import ItemPipelineManager

from crawlsuite.runs.run import Run


class ItemProcessor(ItemPipelineManager):
    async def process_item_async(self, item: Any) -> Any:
        assert self.crawler
        if (run := self.crawler.get_extension(Run)) is None:
            return await super().process_item_async(item)
        try:
            processed = await super().process_item_async(item)
        except DropItem as drop:
            run.account.drop(str(drop))
            run.writer.settle(item)
            raise
        run.writer.settle(item)  # Not after a crash: a resumed run must read that page again.
        return processed
