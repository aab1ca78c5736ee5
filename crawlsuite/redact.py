"""Keeps credentials out of logs and stored messages."""

import logging
import os
import re
from base64 import b64encode
from collections.abc import Iterator, Mapping
from functools import cache
from typing import Any
from urllib.parse import quote, unquote

from crawlsuite import settings as project_settings
from crawlsuite.config import split_addresses

MASK = "***"
_USERINFO = re.compile(r"(?<=://)[^\s/?#]{1,512}@")
_ZYTE_LOGGED_PREFIX = 7
_WORD_OR_HOST = re.compile(r".{0,7}|[a-z]{,15}|[a-z\d-]+(\.[a-z\d-]+)+")
_secrets: set[str] = set()


def redact(text: str) -> str:
    """Mask the configured credentials, and the user and password of any URL."""
    return _pattern().sub(MASK, _USERINFO.sub(f"{MASK}@", text))


def keep_secret(settings: Mapping[str, Any]) -> None:
    """Also mask the credentials in these settings, and from now on redact every log record."""
    _secrets.update(_credentials(settings))
    _pattern.cache_clear()
    logging.setLogRecordFactory(_RedactedRecord)


@cache
def _pattern() -> re.Pattern[str]:
    secrets = {*_secrets, *_credentials(vars(project_settings)), *_credentials(os.environ)} - {""}
    return re.compile("|".join(map(_spelled, sorted(secrets, key=len, reverse=True))) or "(?!)")


def _spelled(secret: str) -> str:
    """Matches the secret however much of it has been escaped for a URL."""
    escapes = ((re.escape(letter), quote(letter, safe="")) for letter in secret)
    pattern = "".join(f"(?:{own}|(?i:{code}))" if "%" in code else own for own, code in escapes)
    # A short secret, such as the user name "bot", is masked only where it is a whole word.
    return pattern if len(secret) >= 7 else rf"(?<![^\W_]){pattern}(?![^\W_])"


def _credentials(settings: Mapping[str, Any]) -> Iterator[str]:
    def read(name: str) -> str:
        return str(settings.get(name) or "")

    yield read("CRAWLER_API_TOKEN")
    yield read("APP_ZMQ_SECRET_KEY")
    for url in (read("APP_DATABASE_URL"), *read("APP_SCRAPYD_URLS").split(",")):
        yield _login(url)[1]
    for address in split_addresses(settings.get("APP_NOTIFY_URLS")):
        yield from _tokens(address)
    zyte_key = read("ZYTE_SMARTPROXY_APIKEY")
    yield zyte_key[:_ZYTE_LOGGED_PREFIX]
    for user, password in (_login(read("PROXY_URL")), (zyte_key, "")):
        if user or password:
            yield from (user, password)
            yield b64encode(f"{user}:{password}".encode()).decode()


def _tokens(address: str) -> Iterator[str]:
    """Each service keeps its token in another part of its address."""
    rest = unquote(address.split("://", 1)[-1])
    path = rest.partition("?")[0].partition("/")[2]
    yield from (address, _login(address.partition("?")[0])[1])
    yield from re.findall(r"[?&][^=&]*(?:pass|token|key|secret)[^=&]*=([^&]+)", rest, re.I)
    if len(path) > 7:
        yield f"/{path}"
    yield from (part for part in re.split(r"[/?&=:@,#]", rest) if not _WORD_OR_HOST.fullmatch(part))


def _login(url: str) -> tuple[str, str]:
    """Read leniently, since a malformed URL is the likeliest to be quoted in an error."""
    user, _, password = url.split("://", 1)[-1].rpartition("@")[0].partition(":")
    return unquote(user), unquote(password)


class _RedactedRecord(logging.LogRecord):
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        if self.exc_info:
            self.exc_text = redact(logging.Formatter().formatException(self.exc_info))

    def getMessage(self) -> str:
        return redact(super().getMessage())
