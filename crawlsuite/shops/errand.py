"""What a run is asked to do with a store."""

from dataclasses import dataclass

from crawlsuite.runs import arguments
from crawlsuite.runs.url_lists import url_list
from crawlsuite.shops.judge.ruling import HOLDS, SHRINK


@dataclass
class Errand:
    store: str = ""  # Its `crawlers.selector`.
    home: str = ""  # For a store that is new.
    identity: str | None = None
    keeps_address: bool = False  # `address` becomes the store's own, once it has proved good.

    address: str | None = None  # Given for this run, in place of the stored one.
    selectors_file: str | None = None  # Given for this run, in place of the store's own.
    urls: list[str] | None = None
    max_results: int | None = None
    accepted: tuple[str, ...] = ()
    hub_id: int | None = None
    is_quick: bool = False

    @property
    def is_whole_shop(self) -> bool:
        return self.urls is None and not self.max_results


def read_errand(
    *,
    urls: str | None = None,
    max_results: str | None = None,
    accept: str = "",
    accept_shrink: str = "0",
    base_url: str | None = None,
    hub: str | None = None,
    quick: str = "0",
) -> Errand:
    """From a spider's arguments."""
    shrink = [SHRINK] * arguments.flag("accept_shrink", accept_shrink)
    pages = None if urls is None else url_list(urls)
    return Errand(
        address=arguments.address("base_url", base_url) if base_url else None,
        urls=pages and [arguments.address("urls", url) for url in pages],
        max_results=arguments.count("max_results", max_results),
        accepted=(*arguments.choices("accept", accept, HOLDS), *shrink),
        hub_id=arguments.count("hub", hub),
        is_quick=arguments.flag("quick", quick),
    )
