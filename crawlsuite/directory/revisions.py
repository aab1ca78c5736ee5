"""Changes to who and where stored people are. They wait until the crawl can be judged as a whole.

One record cannot show whether somebody has moved or a redesigned page was misread. A city can.
"""

from collections import Counter
from collections.abc import Iterator

from crawlsuite.directory.merging import replaced_fields
from crawlsuite.directory.roll_call import FEW
from crawlsuite.items import Attorney

WATCHED = ("firm_name", "name", "phone", "street", "city", "email", "firm_website_url")
SHARE = 0.2


class Revisions:
    def __init__(self, *, are_accepted: bool) -> None:
        self.waiting: dict[str, Attorney] = {}
        self._are_accepted = are_accepted
        self._known: Counter[str] = Counter()  # By field, as are the next two.
        self._read: Counter[str] = Counter()
        self._replaced: Counter[str] = Counter()
        self._examples: dict[str, str] = {}

    def must_wait(self, stored: Attorney, read: Attorney, updated: Attorney) -> bool:
        """Take note of a record as it was `read`, which would make `stored` into `updated`."""
        known = [field for field in WATCHED if getattr(stored, field)]
        replaced = replaced_fields(stored, updated, known)
        self._known.update(known)
        self._read.update(field for field in known if getattr(read, field))
        self._replaced.update(replaced)
        for field in replaced:
            old, new = getattr(stored, field), getattr(updated, field) or ""
            self._examples.setdefault(field, f"{old!r} to {new!r}")
        if replaced:
            self.waiting[stored.uuid] = read
        return bool(replaced)

    def doubt(self) -> str | None:
        """Why the waiting changes are not to be believed."""
        if self._are_accepted:
            return None
        for field in WATCHED:
            replaced, known = self._replaced[field], self._known[field]
            if replaced > max(FEW, SHARE * known) or replaced == known > 1:
                return (
                    f"{field} would change for {replaced} of {known} people, as from "
                    f"{self._examples[field]}, so {len(self.waiting)} records were left as they "
                    "were. If the site is read rightly, add -a accept_changes=1"
                )
        return None

    def notes(self) -> Iterator[str]:
        for field in ("name", "firm_name"):  # A listing may well lack the others.
            if self._known[field] > FEW and not self._read[field]:
                yield f"No page gave a {field}. The {self._known[field]} stored ones were kept."
