"""The names of locks that several parts take."""

STORE = "store "


def store_lock(selector: str) -> str:
    return f"{STORE}{selector}"


def matching_lock(hub_id: int) -> str:
    return f"matches of hub {hub_id}"
