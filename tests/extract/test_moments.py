from contextlib import suppress
from datetime import UTC, datetime

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from crawlsuite.extract.moments import read_moment

NOW = datetime(2026, 3, 8, 9, 30, tzinfo=UTC)


@pytest.mark.parametrize(
    ("text", "moment"),
    [
        (" Yesterday", "2026-03-07 00:00"),
        ("today", "2026-03-08 00:00"),
        ("7d", "2026-03-01 09:30"),
        ("12h", "2026-03-07 21:30"),
        ("1w", "2026-03-01 09:30"),
        ("01.03.2026", "2026-03-01 00:00"),
        ("2026-03-01T09:00+03:00", "2026-03-01 06:00"),
    ],
)
def test_moments(text, moment):
    assert read_moment(text, NOW) == datetime.fromisoformat(f"{moment}Z")


@pytest.mark.parametrize("text", ["", "7", "-7d", "7m", "99999999999d", "03/04/2026"])
def test_a_refusal_says_what_to_write(text):
    with pytest.raises(ValueError, match="Write"):
        read_moment(text, NOW)


@settings(derandomize=True)
@given(st.text("0123456789-./:+Tdhw "))
def test_any_text_is_read_in_utc_or_refused(text):
    with suppress(ValueError):
        assert read_moment(text, NOW).tzinfo == UTC
