"""What becomes of the stored products that a crawl did not find on sale.

Removal takes two proofs: it is unlisted and its page is gone, or its page is gone twice running.
"""

from collections.abc import Collection, Iterable, Sequence

from crawlsuite.shops.identity.heirs import StoredPage
from crawlsuite.shops.judge.ruling import SHRINK, Ruling, is_many
from crawlsuite.shops.rows import GONE, LISTED, MISSING, ON_SALE, UNLISTED, UNPRICED, Row, Stored
from crawlsuite.shops.survey import Found, Outcome, Survey

_MANY_UNLISTED = 10


class Losses:
    def __init__(
        self, stored: Stored, survey: Survey, is_listing_whole: bool, accepted: Collection[str]
    ) -> None:
        known = stored.dead | {survey.key(row.page) for row in stored.rows}
        # A new address that could not be read may be where a stored product has moved.
        self._may_have_moved = not all(map(survey.reached, survey.promised - known))
        self._detours = set(map(survey.key, survey.detours if SHRINK in accepted else ()))
        self._survey, self._is_listing_whole = survey, is_listing_whole
        self.marks: dict[Row, str] = {}
        self._removals: list[Row] = []
        self._usurped: list[str] = []

    def of_variants(self, found: Found, rows: Sequence[Row], paired: Sequence[Row | None]) -> bool:
        """Take in those that a page no longer shows. True if it plainly tells of all it has."""
        if found.is_partial or not rows:
            return True
        shown, its_row = found.products[0], paired[0]
        is_known = (
            its_row and shown.platform_id and shown.platform_id == its_row.product.platform_id
        )
        tells_of_variants = "#" in shown.url or bool(is_known or shown.variant)
        shows_all = tells_of_variants and not all(product.fault() for product in found.products)
        for row in set(rows).difference(paired):
            if shown.fault() and not shows_all and row.status != GONE:
                self.marks[row] = UNPRICED
            else:
                self._lose(row, is_proved=shows_all)
        return shows_all or not any("#" in row.product.url for row in rows)

    def of_page(self, page: StoredPage) -> None:
        survey, key = self._survey, page.address
        outcome = survey.outcome(key)
        if other := survey.reached(key):
            # Only a product that has no other address has taken this one. Anything else that
            # shows here may be an error page, or a cache's mistake.
            is_taken = other.addresses == {key} and not other.products[0].fault()
            is_proved = is_taken or (self._is_unlisted(key) and len(other.addresses - {key}) > 0)
            if key in survey.promised and not is_taken:
                self._usurped += [row.page for row in page.live if row.status != MISSING]
                if other.products[0].fault():
                    return
        elif outcome is Outcome.GONE or key in self._detours:
            is_proved = self._is_unlisted(key)
        elif outcome is Outcome.OTHER_PAGE and key not in survey.promised:
            is_proved = False
        else:
            return
        for row in page.live:
            self._lose(row, is_proved=is_proved)

    def settle(self, stored: Stored, ruling: Ruling) -> None:
        if not self._survey.is_finished:
            return
        on_sale = _products(row for row in stored.rows if row.status in ON_SALE)
        self._check_unlisted(on_sale, ruling)
        if self._usurped:
            ruling.problem("a listed product's address shows another page", self._usurped)
        lost = [row for row in (*self._removals, *self.marks) if row.status in ON_SALE]
        if is_many(count := _products(lost), on_sale):
            what = f"the catalogue shrank: {count} of {on_sale} products are gone or unpriced"
            if ruling.holds(SHRINK, what, "they stay as they were"):
                ruling.doubts_reading = True
                ruling.held[SHRINK] += len(lost)
                ruling.withhold(SHRINK, ruling.newcomers())  # They may be the lost ones, misread.
                return
        ruling.removals = self._removals
        ruling.marks = {row: status for row, status in self.marks.items() if row.status != status}
        if missing := sum(status == MISSING for status in ruling.marks.values()):
            ruling.notes.append(
                f"{missing} products have lost their page. They are marked missing, and are "
                "removed if the next crawl finds the same."
            )

    def _is_unlisted(self, key: str) -> bool:
        is_absent = self._is_listing_whole and key not in self._survey.listed
        return is_absent and not self._may_have_moved

    def _lose(self, row: Row, *, is_proved: bool) -> None:
        if row.status == GONE or not (self._survey.is_shop_up or self._survey.found):
            return
        if is_proved or row.status == MISSING:
            self._removals.append(row)
        else:
            self.marks[row] = MISSING

    def _check_unlisted(self, on_sale: int, ruling: Ruling) -> None:
        """Many at once point to listings that are broken, and so may hide new products."""
        dropped = [
            write
            for write in ruling.writes
            if write.old
            and (write.old.status, write.row.status) == (LISTED, UNLISTED)
            and write.row.product.availability != "OutOfStock"  # Shops often hide those.
        ]
        count = _products(write.row for write in dropped)
        what = f"{count} products that are still on sale are in no listing"
        if count > _MANY_UNLISTED or is_many(count, on_sale, 0.1):
            urls = (write.row.product.url for write in dropped)
            if ruling.holds(SHRINK, what, "new ones may be hidden too", urls):
                for write in dropped:
                    write.row.status = LISTED
        elif dropped:
            ruling.notes.append(f"{what}. They are kept, and marked unlisted.")


def _products(rows: Iterable[Row]) -> int:
    """A page counts once, however many variants it has."""
    return len({row.page for row in rows})
