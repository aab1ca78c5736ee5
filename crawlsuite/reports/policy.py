"""The settings that decide which offers count, and what price they suggest."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from datetime import timedelta
from math import isfinite, nan
from typing import Any, Self

from scrapy.settings import BaseSettings

from crawlsuite.errors import CrawlsuiteError
from crawlsuite.extract.currencies import currency_code
from crawlsuite.storage.timestamps import timestamp

TARGETS = ("median", "cheapest")


@dataclass(frozen=True, slots=True)
class Policy:
    currency: str | None = None  # Ours. None leaves it to the price list.
    rates: Mapping[str, float] = field(default_factory=dict)  # One unit's worth in our currency.
    stale_days: float = 14  # 0 trusts an offer for ever.
    target: str = "median"
    offset_percent: float = 0
    min_margin_percent: float = 10
    vat_percent: float = 0
    rate_stale_days: float = 120  # 0 trusts the bank's rates for ever.

    @classmethod
    def from_settings(cls, settings: BaseSettings) -> Self:
        usual = cls()

        def number(name: str, default: float, rule: str, holds: Callable[[float], bool]) -> float:
            value = _number(given := settings.get(name, default))
            if not holds(value):
                raise CrawlsuiteError(f"{name} must be a number {rule}, not {given!r}.")
            return value

        def days(name: str, default: float) -> float:
            return number(name, default, "from 0 to 36500", lambda n: 0 <= n <= 36500)

        target = str(settings.get("PRICE_TARGET", usual.target)).strip().lower()
        if target not in TARGETS:
            raise CrawlsuiteError(f"PRICE_TARGET must be {' or '.join(TARGETS)}, not {target!r}.")
        return cls(
            currency=currency_code(str(settings["APP_CURRENCY"] or "")),
            rates=_rates(settings["APP_RATES"]),
            stale_days=days("STALE_AFTER_DAYS", usual.stale_days),
            rate_stale_days=days("RATE_STALE_AFTER_DAYS", usual.rate_stale_days),
            target=target,
            offset_percent=number(
                "PRICE_OFFSET_PERCENT", usual.offset_percent, "above -100", lambda n: n > -100
            ),
            min_margin_percent=number(
                "MIN_MARGIN_PERCENT", usual.min_margin_percent, "under 100", lambda n: n < 100
            ),
            vat_percent=number("VAT_PERCENT", usual.vat_percent, "from 0", lambda n: n >= 0),
        )

    def fresh_since(self) -> str:
        """An offer that was last checked before this time is stale."""
        return _days_ago(self.stale_days)

    def rates_fresh_since(self) -> str:
        """The bank's rates of a day before this one are stale."""
        return _days_ago(self.rate_stale_days)[:10]


def _days_ago(days: float) -> str:
    return timestamp(timedelta(days)) if days else ""


def _rates(given: Any) -> dict[str, float]:
    """From `GBP=1.18,USD=0.92`, or from a mapping or list in YAML."""
    if isinstance(given, Mapping):
        given = [f"{code}={worth}" for code, worth in given.items()]
    entries = given if isinstance(given, list) else re.split("[,;]", str(given or ""))
    rates = {}
    for entry in filter(str.strip, map(str, entries)):
        name, _, worth = entry.partition("=")
        if not ((code := currency_code(name)) and _number(worth) > 0):
            raise CrawlsuiteError(f"APP_RATES must be like GBP=1.18,USD=0.92. It has {entry!r}.")
        rates[code] = _number(worth)
    return rates


def _number(given: object) -> float:
    """NaN, which passes no comparison, for what is not a finite number."""
    try:
        value = float(str(given))
    except ValueError:
        return nan
    return value if isfinite(value) else nan
