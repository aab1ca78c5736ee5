import pytest

from crawlsuite.extract.gtins import read_gtin


@pytest.mark.parametrize(
    ("value", "gtin"),
    [
        ("4006381333931", "4006381333931"),
        (4006381333931, "4006381333931"),
        (" 0 36000 29145 2 ", "036000291452"),
        ("96385074", "96385074"),
        ("978-0-306-40615-7", "9780306406157"),
        ("0-8044-2957-X", "9780804429573"),
        ("4006381333932", None),
        ("0000000000000", None),
        ("AB4006381333931", None),
        ("", None),
        (None, None),
    ],
)
def test_a_gtin_is_digits_with_a_right_check_digit(value, gtin):
    assert read_gtin(value) == gtin
