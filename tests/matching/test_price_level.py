import pytest

from tests.matching.test_score import entry, matches

GOODS = {"Borel Day Cream": 12, "Korvex Garden Hose": 30, "Zanu Frying Pan": 40, "Mipa Socks": 8}


def verdict(name, price, rate=1):
    """Of our vacuum cleaner at 300, in a store whose currency is worth 1/`rate` of ours."""
    ours = [entry(n, price=p) for n, p in {"Acme Jet PX500 Vacuum": 300, **GOODS}.items()]
    theirs = [entry(n, price=p * rate) for n, p in {name: price, **GOODS}.items()]
    (found,) = (row for row in matches(ours, theirs, floor=0.3) if row.benchmark == 0)
    return found.score >= 0.8, found.reason


@pytest.mark.parametrize("rate", [1, 11, 160, 0.01])
@pytest.mark.parametrize(("part", "price"), [("Filter", 9), ("Battery", 60), ("Trolley", 1500)])
def test_another_word_at_a_far_price_goes_to_review(part, price, rate):
    assert verdict(f"Acme Jet PX500 Vacuum {part}", price, rate) == (
        False,
        "the names differ, and the prices are far apart",
    )


@pytest.mark.parametrize("rate", [1, 11, 160, 0.01])
def test_another_currency_or_a_sale_is_no_doubt(rate):
    assert verdict("Acme Jet PX500 Vacuum Cleaner", 150, rate) == (True, None)


def test_a_price_alone_is_no_doubt():
    assert verdict("Acme Jet PX500 Vacuum", 9) == (True, None)
