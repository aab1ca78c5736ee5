"""Drops what must not be stored, before any other pipeline sees it. The run counts each drop."""

from typing import Any

from pipelines.base import RunPipeline


class Validate(RunPipeline):
    def process_item(self, item: Any) -> Any:
        self.valid_record(item)
        return item
