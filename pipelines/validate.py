"""Drops what must not be stored. The run counts each drop by its reason."""

from scrapy.exceptions import DropItem

from crawlsuite.items import Product


class ValidateProducts:
    def process_item(self, item: Product) -> Product:
        if fault := item.fault():
            raise DropItem(fault)
        return item
