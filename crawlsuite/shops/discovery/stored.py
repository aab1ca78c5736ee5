"""The stored products that nothing has led to. Their own pages say whether they are gone."""

from collections.abc import Iterator
from urllib.parse import urlsplit

from crawlsuite.extract.urls import belongs_to
from crawlsuite.shops.discovery.way import Lead, Way
from crawlsuite.shops.rows import GONE


class StoredPages(Way):
    _has_asked = False

    def leads(self) -> Iterator[Lead]:
        if self._has_asked:
            return
        self._has_asked, home = True, self.home.visit.url
        for url in dict.fromkeys(row.page for row in self.home.stored.rows if row.status != GONE):
            if self.survey.key(url) in self.survey.at:
                continue
            if not belongs_to(url, home):  # The shop has moved house.
                url = (
                    urlsplit(home)
                    ._replace(path=urlsplit(url).path, query=urlsplit(url).query)
                    .geturl()
                )
            yield Lead(url, is_product=True, is_check=True)
