"""A person's file of categories."""

from collections.abc import Iterable

from crawlsuite.loading.identity import folded
from crawlsuite.loading.queries.uploads import Saved
from crawlsuite.storage.bulk import upsert
from crawlsuite.storage.database import transaction
from crawlsuite.storage.models import Category


def save_categories(hub_id: int, names: Iterable[str]) -> Saved:
    """Add the names that the hub lacks. SQLite's own lower() knows only Latin letters."""
    with transaction():
        query = Category.select(Category.name).where(Category.hub_id == hub_id)
        stored = set(map(folded, query.scalars()))
        given: dict[str, str] = {}
        for name in names:
            given.setdefault(folded(name), name)
        new = [name for key, name in given.items() if key not in stored]
        upsert(Category, ({"hub_id": hub_id, "name": name} for name in new))
    return Saved(added=len(new), unchanged=len(given) - len(new))
