"""A listing's other pages, from the few that its pager shows."""

import re
from collections import defaultdict
from collections.abc import Iterable
from urllib.parse import urlsplit

MAX_PAGES = 1000  # A link to a later page is believed only from a page close to it.
_WINDOW = 10
_PAGE_PARAM = re.compile(r"PAGEN_\d+|page", re.IGNORECASE)
_SHOW_ALL = re.compile(r"[?&](?:show_?all\w*=(?!0)|(?:page|limit|pagen)\w*=all\b)", re.IGNORECASE)


def page_number(url: str, page_param: str | None = None) -> int:
    return max(_page_params(url, page_param).values(), default=1)


def page_url(url: str, param: str, number: int) -> str:
    """That page of the listing. The first has no parameter."""
    address, _, query = url.partition("?")
    paging = _page_params(url, param)
    fields = [field for field in query.split("&") if field and field.split("=")[0] not in paging]
    if number > 1:
        fields.append(f"{param}={number}")
    return f"{address}?{'&'.join(fields)}" if fields else address


def other_pages(url: str, links: Iterable[str], page_param: str | None = None) -> list[str]:
    """The pages up to the last one linked, spelled as the links spell them.

    The first page gives them all. A later one gives its neighbours and those that it links to.
    """
    own = _page_params(url, page_param)
    current = page_number(url, page_param)
    pagers: defaultdict[str, dict[int, str]] = defaultdict(dict)
    for param in own:
        pagers[param][current] = url
    for link in links:
        if is_show_all(link):
            continue
        params = _page_params(link, page_param)
        for param, number in params.items():
            # A link of a second pager, such as the reviews', repeats this page's own number.
            from_second_pager = len(params) > 1 and own and param not in own
            if not from_second_pager and number <= max(MAX_PAGES, current + _WINDOW):
                pagers[param][number] = link
    pages = []
    for param, linked in pagers.items():
        last = max(linked)
        prefix = page_url(linked[last], param, 2).removesuffix("2")
        reach = _WINDOW if current > 1 else MAX_PAGES
        near = range(max(2, current - reach), min(last, current + reach) + 1)
        numbers = sorted({*near, *linked} - {1})
        if current > 1:
            pages.append(page_url(linked[last], param, 1))
        pages += [f"{prefix}{number}" for number in numbers if number != own.get(param)]
    return list(dict.fromkeys(pages))


def is_show_all(url: str) -> bool:
    return bool(_SHOW_ALL.search(url))


def _page_params(url: str, page_param: str | None) -> dict[str, int]:
    fields = (field.partition("=") for field in urlsplit(url).query.split("&"))
    return {
        name: max(1, int(value))
        for name, _, value in fields
        if (name == page_param or _PAGE_PARAM.fullmatch(name)) and re.fullmatch(r"\d{1,18}", value)
    }
