"""Turns the history that has not been reported yet into a message, and sees it delivered."""

from contextlib import suppress
from math import inf

from scrapy.settings import BaseSettings

from crawlsuite.config import split_addresses
from crawlsuite.errors import CrawlsuiteError
from crawlsuite.redact import keep_secret
from crawlsuite.reports.alerts import delivery, wording
from crawlsuite.reports.news import news_since
from crawlsuite.reports.policy import Policy
from crawlsuite.reports.queries import outbox
from crawlsuite.storage.database import lock, transaction


def report_changes(settings: BaseSettings, hub_id: int, since: str, troubles: list[str]) -> str:
    """Deliver and return what has changed since the last report, or since `since` for the first.

    The text also names the addresses that got a missed message, and is empty when there is nothing
    to say. After a failed delivery, the error's message begins with it.
    """
    keep_secret({"APP_NOTIFY_URLS": settings["APP_NOTIFY_URLS"]})
    addresses, percent = split_addresses(settings["APP_NOTIFY_URLS"]), alert_percent(settings)
    policy = Policy.from_settings(settings)
    with lock(f"the alerts of hub {hub_id}", wait=True):
        since, after_id = outbox.reported_until(hub_id) or (since, 0)
        with transaction():  # So that no crawl is in the middle of writing history.
            now, last_id = outbox.end_of_history()
        news = news_since(hub_id, since, percent, policy, after_id, last_id)
        entries = wording.entries(news, troubles)
        with transaction():
            outbox.mark_reported(hub_id, now, last_id)
            todays_id = outbox.post(hub_id, entries) if entries and addresses else None
        caught_up, failures = _deliver(hub_id, addresses, todays_id) if addresses else ([], [])
    text = "\n".join([wording.fit(entries), *caught_up]).strip()
    if failures:
        raise CrawlsuiteError("\n\n".join([text, *failures]).strip())
    return text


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
