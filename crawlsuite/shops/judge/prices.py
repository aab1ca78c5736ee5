"""Notices prices that move together, and holds back the moves that no sale explains."""

from bisect import bisect_right
from collections import Counter
from statistics import median

from crawlsuite.extract.currencies import meanings
from crawlsuite.items import Product
from crawlsuite.shops.judge.ruling import PRICES, Ruling, Write, is_many

# A sale takes up to 70% off, and the end of one doubles a price. More needs a crossed-out price.
_DEEPEST_CUT, _STEEPEST_RISE = 0.29, 2.1
_ROUNDING = 1.02  # Ratios this close are one factor.
_SHARED_SIGN = meanings("$") | meanings("kr") | meanings("¥")
_NOTEWORTHY = 0.2  # The share of a shop's prices.
_SUSPICIOUS = 0.1


def check_prices(ruling: Ruling) -> None:
    compared = {
        w: w.old.product for w in ruling.writes if w.old and w.old.status and w.old.product.price
    }
    relabelled = _check_currency(ruling, compared)
    ratios = {
        write: (write.row.product.price or 0) / (was.price or 1)
        for write, was in compared.items()
        if write not in relabelled and write.row.product.price != was.price
    }
    wild = {w: ratio for w, ratio in ratios.items() if _is_wild(compared[w], w.row.product, ratio)}
    factor, moved = _commonest(list(wild.values()))
    if wild and (
        len(wild) == len(compared) or moved > 2 or is_many(len(wild), len(compared), _SUSPICIOUS)
    ):
        how = f"by a factor of {factor:.3g}" if 2 * moved > len(wild) else "too far for a sale"
        _hold(ruling, f"{len(wild)} of {len(compared)} prices moved {how}", list(wild))
        ratios = {write: ratio for write, ratio in ratios.items() if write not in wild}
    factor, moved = _commonest(list(ratios.values()))
    if moved > 2 and is_many(moved, len(compared), _NOTEWORTHY):
        ruling.notes.append(f"{moved} of {len(compared)} prices moved by a factor of {factor:.3g}.")


def _check_currency(ruling: Ruling, compared: dict[Write, Product]) -> set[Write]:
    """Returns the writes in another currency. A page that names none keeps the stored one."""
    known = Counter(was.currency for was in compared.values() if was.currency)
    unnamed = [w for w, was in compared.items() if was.currency and not w.row.product.currency]
    # Where "€" stood, a sign that cannot be read is another one. Where "$" stood, it may not be.
    odd = [w for w in unnamed if w.event == "repriced" or compared[w].currency not in _SHARED_SIGN]
    changed = odd if is_many(len(odd), len(compared), 0.5) else []
    for write in set(unnamed).difference(changed):
        write.row.product.currency = compared[write].currency
    for write in ruling.writes:
        was = compared[write].currency if write in compared else None
        if (now := write.row.product.currency) and known and now not in ([was] if was else known):
            changed.append(write)
    if changed:
        [(old, _)] = known.most_common(1)
        new = changed[-1].row.product.currency or "a currency that the pages do not name"
        _hold(ruling, f"{len(changed)} prices are in {new}, and the stored ones in {old}", changed)
    return set(changed)


def _hold(ruling: Ruling, what: str, writes: list[Write]) -> None:
    urls = (write.row.product.url for write in writes)
    if ruling.holds(PRICES, what, "the old ones stay", urls):
        # A new product has no old price to show the same fault.
        ruling.withhold(PRICES, [*writes, *ruling.newcomers()])


def _is_wild(was: Product, now: Product, ratio: float) -> bool:
    is_sale = now.regular_price == was.price or was.regular_price == now.price
    return not (is_sale or _DEEPEST_CUT <= ratio <= _STEEPEST_RISE)


def _commonest(ratios: list[float]) -> tuple[float, int]:
    """The factor that most of them share, and how many do."""
    ratios.sort()
    runs = [(bisect_right(ratios, low * _ROUNDING) - n, n) for n, low in enumerate(ratios)]
    length, start = max(runs, default=(0, 0))
    return median(ratios[start : start + length] or [1]), length
