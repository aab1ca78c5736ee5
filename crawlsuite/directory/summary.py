"""Says how much of a city a crawl covered."""

from collections.abc import Iterator

from crawlsuite.directory.planner import Planner

AREAS_SHOWN = 5


def describe_skips(planner: Planner) -> Iterator[str]:
    """How many pages were skipped, on what evidence, and how many people that could hide."""
    stopped = [area for area in planner.ranking() if area.skipped_pages]
    listed = sum(max(area.promised, 1) for area in planner.areas.values())
    if not stopped:
        yield f"None of the {listed} listing pages in {len(planner.areas)} areas was skipped."
        return
    hidden = sum(map(planner.hidden_people, stopped))
    yield (
        f"Skipped {sum(area.skipped_pages for area in stopped)} of {listed} listing pages, in "
        f"{len(stopped)} of {len(planner.areas)} areas. They could hide about {hidden:.0f} people."
    )
    for area in stopped[:AREAS_SHOWN]:
        yield f"  {area.slug}: {area.skipped_pages} pages, as {area.stopped}"
    if rest := stopped[AREAS_SHOWN:]:
        yield f"  and {len(rest)} more, on {sum(len(area.people) for area in rest)} people read"
