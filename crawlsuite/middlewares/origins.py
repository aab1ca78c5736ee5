"""The unit that robots.txt, clearances and back-off apply to."""

from urllib.parse import ParseResult

DEFAULT_PORTS = {"http": 80, "https": 443}


def origin(url: ParseResult) -> str:
    """Scheme, host and port, without any user or password."""
    return f"{url.scheme}://{url.netloc.rpartition('@')[2].lower()}"


def endpoint(url: ParseResult) -> tuple[str, int]:
    """The host, as DNS spells it, and the port that a connection would go to."""
    host = (url.hostname or "").encode("idna").decode()
    return host, url.port or DEFAULT_PORTS.get(url.scheme, 0)
