"""Scrapy's CSV output, safe to open in a spreadsheet."""

from collections.abc import Mapping
from typing import Any

from scrapy.exporters import CsvItemExporter

from crawlsuite.extract.cells import LIST_SEPARATOR, guard_formula


class SpreadsheetExporter(CsvItemExporter):
    def serialize_field(self, field: Mapping[str, Any], name: str, value: Any) -> Any:
        if isinstance(value, list):
            value = LIST_SEPARATOR.join(map(str, value))
        return guard_formula(value) if isinstance(value, str) else value
