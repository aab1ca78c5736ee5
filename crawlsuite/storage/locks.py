"""The names of locks that several parts take."""

import re

from crawlsuite.storage.models import DEFAULT_HUB

STORE = "store "


def store_lock(selector: str, hub_id: int | None = None) -> str:
    return f"{STORE}{selector}" + ("" if hub_id in (None, DEFAULT_HUB) else f", hub {hub_id}")


def locked_store(lock_name: str) -> tuple[str, int | None] | None:
    """The selector and hub that `store_lock` was given, if this is a store's lock."""
    parts = re.fullmatch(rf"{STORE}(.+?)(?:, hub (\d+))?", lock_name)
    return (parts[1], int(parts[2]) if parts[2] else None) if parts else None


def matching_lock(hub_id: int) -> str:
    return f"matches of hub {hub_id}"
