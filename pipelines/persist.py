"""Hands each item to the run's ledger, as the pipelines before this one have left it."""

from typing import Any

from crawlsuite.runs.run import Run
from pipelines.base import RunPipeline


class Persist(RunPipeline):
    def __init__(self, run: Run) -> None:
        super().__init__(run)
        run.has_storage = True

    async def process_item(self, item: Any) -> Any:
        await self.run.writer.save(self.valid_record(item))
        return item
