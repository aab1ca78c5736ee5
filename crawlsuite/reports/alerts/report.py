"""Turns the history that has not been reported yet into a message, and sees it delivered."""

from contextlib import suppress
from math import inf

from scrapy.settings import BaseSettings

from crawlsuite.config import split_addresses
from crawlsuite.errors import CrawlsuiteError
from crawlsuite.redact import keep_secret
from crawlsuite.reports.alerts import delivery, wording
from crawlsuite.reports.money import money_of
from crawlsuite.reports.news import News, largest_first, news_since
from crawlsuite.reports.policy import Policy
from crawlsuite.reports.queries import outbox
from crawlsuite.reports.queries.outbox import Mark, OfferKey, Progress
from crawlsuite.storage.database import lock, transaction


def report_changes(
    settings: BaseSettings,
    hub_id: int,
    since: str,
    troubles: list[str],
    matched: Mark | None = None,
) -> str:
    """Deliver and return what has changed since the last report, or since `since` for the first.

    `matched` is where the history ended when a matching began that went well. Without it, the new
    products are looked at again by the next report.

    The text also names the addresses that got a missed message, and is empty when there is nothing
    to say. After a failed delivery, the error's message begins with it.
    """
    keep_secret({"APP_NOTIFY_URLS": settings["APP_NOTIFY_URLS"]})
    addresses, percent = split_addresses(settings["APP_NOTIFY_URLS"]), alert_percent(settings)
    policy = Policy.from_settings(settings)
    with lock(f"the alerts of hub {hub_id}", wait=True):
        before, end = outbox.progress_of(hub_id, since), outbox.end_of_history()
        news = _unreported(hub_id, before, end, percent, policy)
        warnings = list(money_of(hub_id, policy).warnings()) if news else []
        entries = wording.entries(news, troubles + warnings)
        with transaction():
            outbox.keep_progress(hub_id, _advanced(before, end, matched, news))
            todays_id = outbox.post(hub_id, entries) if entries and addresses else None
        caught_up, failures = _deliver(hub_id, addresses, todays_id) if addresses else ([], [])
    text = "\n".join([wording.fit(entries), *caught_up]).strip()
    if failures:
        raise CrawlsuiteError("\n\n".join([text, *failures]).strip())
    return text


def _unreported(
    hub_id: int, progress: Progress, end: Mark, percent: float, policy: Policy
) -> list[News]:
    """With the new offers that earlier reports could not know, as they were not matched yet."""

    def news_after(mark: Mark) -> list[News]:
        return news_since(hub_id, mark.time, percent, policy, mark.event_id, end.event_id)

    news = news_after(progress.reported)
    if progress.matched.event_id == progress.reported.event_id:
        return news
    longer = news_after(progress.matched)
    late = _new_offers(longer) - progress.announced
    return largest_first(
        [each for each in longer if each.offer in late]
        + [each for each in news if each.offer not in late]
    )


def _advanced(progress: Progress, end: Mark, matched: Mark | None, news: list[News]) -> Progress:
    matched = matched or progress.matched
    is_all_matched = matched.event_id == end.event_id
    return Progress(
        end, matched, set() if is_all_matched else progress.announced | _new_offers(news)
    )


def _new_offers(news: list[News]) -> set[OfferKey]:
    return {each.offer for each in news if each.presence == "new"}


def alert_percent(settings: BaseSettings) -> float:
    given = settings.get("ALERT_PERCENT", 3)
    with suppress(ValueError):
        if 0 <= (percent := float(str(given).removesuffix("%"))) < inf:
            return percent
    raise CrawlsuiteError(f"ALERT_PERCENT must be a number, 0 or more, not {given!r}.")


def _deliver(
    hub_id: int, addresses: list[str], todays_id: int | None
) -> tuple[list[str], list[str]]:
    """Each address gets all that it has not had yet, in one message.

    Returns a line for each address that got what it had missed, and one for each failure.
    """
    messages, caught_up, failures = outbox.waiting(hub_id), [], []
    for number, address in enumerate(addresses, 1):
        fingerprint = delivery.fingerprint(address)
        owed = [message for message in messages if fingerprint not in message.delivered_to]
        entries = [
            entry if message.id == todays_id else wording.belated(entry, message.written_at)
            for message in owed
            for entry in message.entries
        ]
        try:
            delivery.send(address, entries)
        except CrawlsuiteError as error:
            failures.append(
                f"Could not notify address {number} of APP_NOTIFY_URLS: {error} "
                "What it has missed goes out with the next refresh."
            )
        else:
            for message in owed:
                outbox.mark_delivered(message, fingerprint)
            if any(message.id != todays_id for message in owed):
                caught_up.append(f"Sent address {number} of APP_NOTIFY_URLS what it had missed.")
    outbox.clear(hub_id, keep_recent=bool(failures))
    return caught_up, failures
