"""What the pipelines share: the run, and a way to read any kind of item."""

from dataclasses import fields
from operator import attrgetter
from typing import Any, Self

from itemadapter import ItemAdapter
from scrapy.crawler import Crawler
from scrapy.exceptions import DropItem, NotConfigured

from crawlsuite.runs.run import Run


class RunPipeline:
    """It is off for a spider that is not one of ours."""

    def __init__(self, run: Run) -> None:
        self.run = run
        names = [field.name for field in fields(run.ledger.item_type)]
        self._fields, self._values_of = frozenset(names), attrgetter(*names)

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        if (run := crawler.get_extension(Run)) is None:
            raise NotConfigured
        return cls(run)

    def valid_record(self, item: Any) -> Any:
        """A copy of the item as the job's dataclass, less any field that a pipeline has added."""
        item_type = self.run.ledger.item_type
        if type(item) is item_type:  # As most are, and an adapter is slow to go through.
            record = item_type(*self._values_of(item))
        else:
            record = item_type(**{k: v for k, v in ItemAdapter(item).items() if k in self._fields})
        if hasattr(record, "fault") and (fault := record.fault()):
            raise DropItem(fault)
        return record
