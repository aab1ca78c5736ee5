"""What codes, stated traits and rivals do to a score, whatever the vectors say."""

import pytest

from crawlsuite.matching.entries import make_entry
from crawlsuite.matching.index import Index
from crawlsuite.matching.score import find_matches, near

EAN, OTHER_EAN = "4006381333931", "0036000291452"


def entry(name, sku=None, **marks):
    return make_entry(name, sku, None, None, None, None, None, **marks)


def scored(ours, theirs):
    return list(find_matches(Index(ours, None), Index(theirs, None), list(range(len(ours))), 0))


def matched(ours, theirs):
    return [row[:2] for row in scored(ours, theirs) if row.score >= 0.8]


@pytest.mark.parametrize("marks", [{"gtin": "036000291452"}, {"sku": OTHER_EAN}])
def test_an_equal_barcode_is_a_match_whatever_the_names(marks):
    [row] = scored([entry("Oat shampoo 200 ml", gtin=OTHER_EAN)], [entry("XQ 1 l", **marks)])
    assert 0.99 < row.score < 1
    assert row.same_size


def test_a_barcode_with_a_wrong_check_digit_is_no_evidence():
    wrong = "4006381333932"
    assert not matched([entry("Oat shampoo", gtin=wrong)], [entry("XQ", gtin=wrong)])


def test_a_running_number_that_passes_the_check_by_luck_is_no_barcode():
    theirs = [
        entry("Acme Oat Shampoo", OTHER_EAN),
        entry("Drill", "0036000291453"),
        entry("Saw", "0036000291454"),
    ]
    assert matched([entry("Acme Oat Shampoo", gtin=EAN)], theirs) == [(0, 0)]


def test_two_of_ours_under_one_name_are_told_apart_only_by_a_barcode():
    ours = [entry("Acme Ridge Boot", gtin=code) for code in (EAN, OTHER_EAN)]
    assert not matched(ours, [entry("Acme Ridge Boot")])
    assert matched(ours, [entry("Acme Ridge Boot", gtin=EAN)]) == [(0, 0)]


def test_differing_barcodes_count_only_within_one_size():
    ours = [entry("Acme Oat Shampoo 200 ml", gtin=EAN)]
    theirs = [entry(f"Acme Oat Shampoo {size} ml", gtin=OTHER_EAN) for size in (200, 400)]
    assert matched(ours, theirs) == [(0, 1)]
    assert scored(ours, theirs)[0].reason == "barcodes differ"


@pytest.mark.parametrize(("brand", "expected"), [("ACME", [(0, 0)]), ("Borel", []), (None, [])])
def test_a_makers_code_needs_its_brand(brand, expected):
    ours = [entry("Kettle", brand="Acme", mpn="K-20")]
    assert matched(ours, [entry("Wasserkocher", brand=brand, mpn="k20")]) == expected


def test_one_code_for_all_sizes_matches_only_the_size_that_is_named():
    ours = [entry(f"Trail Boot — UK {n}", brand="Acme", mpn="TB100") for n in (8, 9)]
    assert matched(ours, [entry("Stiefel — UK 9", brand="Acme", mpn="TB100")]) == [(1, 0)]
    assert not matched(ours, [entry("Stiefel", brand="Acme", mpn="TB100")])


@pytest.mark.parametrize(
    ("ours", "theirs", "reason"),
    [
        ("Acme T502 Ink Tank Black", "Acme T502 Ink Tank gelb", "colour differs: black, gelb"),
        (
            "Acme Vault Drive WX400 2 TB",
            "Acme Vault Drive WX400 4TB",
            "capacity differs: 2 tb, 4tb",
        ),
        ("Acme Ridge RX200 Women's", "Acme Ridge RX200 Herren", "wearer differs: womens, herren"),
        ("Acme Ridge RX200 — UK 8", "Acme Ridge RX200 — UK 8.5", "UK size differs: 8, 8.5"),
        ("Acme Storm RX200 — M / Red", "Acme Storm RX200 — XL / Red", "size differs: M, XL"),
        ("Acme Ridge Trail Shoe", "Acme Ridge GTX Trail Shoe", "only theirs says: gtx"),
        ("Remote for Acme Jet PX500", "Acme Jet PX500", "one is made for the other"),
        ("Acme Glide 3 Mouse", "Acme Glide 3S Mouse", "model differs: glide 3, glide 3s"),
        ("Acme Farm Salted Butter", "Acme Farm Unsalted Butter", "opposites: salted, unsalted"),
        ("Acme Cola with Sugar", "Acme Cola without Sugar", "opposites: sugar, without sugar"),
        ("Acme Vitamin C Tablets", "Acme Vitamin K Tablets", "model differs: vitamin c, vitamin k"),
        ("Acme Power AA Cells", "Acme Power AAA Cells", "model differs: power aa, power aaa"),
        ("Acme Snap Mark II", "Acme Snap Mark III", "model differs: mark ii, mark iii"),
        ("Acme Nova A52", "Acme Nova A52s", "model differs: a 52, a 52s"),
        ("Acme Nova Phone 4G", "Acme Nova Phone 5G", "model differs: phone 4, phone 5"),
        ("Acme Nova S10", "Acme Nova S10+", "only theirs says: plus"),
        ("Acme Drill DX200", "Acme Drill DX200 Pro", "only theirs says: pro"),
        ("Acme Bulb E27 2700K", "Acme Bulb E14 2700K", "words differ: 27, 14"),
        ("Acme Moist Lens -1.25", "Acme Moist Lens +1.25", "number differs: -1.25, +1.25"),
        ("Acme Cable HD400 2 m", "Acme Cable HD400 3 m", "length differs: 2 m, 3 m"),
        ("Acme Nova 12", "Acme Nova 12 (Renewed)", "condition differs: not stated, renewed"),
        ("Acme Ink TN240", "Compatible Acme Ink TN240", "maker differs: not stated, compatible"),
    ],
)
def test_a_conflict_is_no_match_and_is_named(ours, theirs, reason):
    [row] = scored([entry(ours)], [entry(theirs)])
    assert row.score < 0.8
    assert row.reason == reason


@pytest.mark.parametrize(
    ("ours", "theirs"),
    [
        ("Acme Snap Mark II", "Acme Snap Mark 2"),
        ("Acme Nova S10+", "Acme Nova S10 Plus"),
        ("Acme Nova 12 Refurbished", "Acme Nova 12 (Renewed)"),
        ("Acme Clipart 600,000 Images", "Acme Clipart 600000 Images"),
        ("Acme Cola ZX100 without Sugar", "Acme Cola ZX100 Sugar Free"),
        ("Acme Glass GX900 Screen Guard", "Acme Glass GX900 Screen Guard, Case Compatible"),
    ],
)
def test_one_trait_in_two_spellings_is_no_conflict(ours, theirs):
    assert matched([entry(ours)], [entry(theirs)])


def test_our_product_in_another_size_is_no_rival():
    ours = [entry(f"Acme Orchard Apple Juice {pack}") for pack in ("PET 300 ml", "Carton 1 l")]
    theirs = [entry(f"Acme Orchard Apple Juice {size}") for size in ("300 ml", "1 l")]
    reasons = [row.reason for row in scored(ours, theirs) if row.same_size]
    assert len(reasons) == 2
    assert "2 of our variants fit equally" not in reasons


def test_another_makers_product_is_no_match():
    [row] = scored(*([entry("Ultra memory card 64 GB", brand=name)] for name in ("Acme", "Borel")))
    assert row.score < 0.8
    assert row.reason == "brand differs: Acme, Borel"


@pytest.mark.parametrize("variants", [("UK 7", "UK 8", "UK 9"), ("2 kg", "4 kg", "15 kg")])
def test_where_our_variants_fit_equally_none_is_a_match(variants):
    ours = [entry(f"Acme Ridge Classic — {variant}") for variant in variants]
    rows = scored(ours, [entry("Acme Ridge Classic")])
    assert [row.reason for row in rows] == ["3 of our variants fit equally"] * 3
    assert all(row.score < 0.8 for row in rows)
    assert matched(ours, [entry(f"Acme Ridge Classic, {variants[1]}")]).count((1, 0)) == 1


def test_near_finds_benchmarks_by_name_and_by_barcode():
    ours = Index([entry("Oat shampoo"), entry("Kettle", gtin=EAN), entry("Drill")], None)
    theirs = Index([entry("Oat shampoo mild"), entry("XQ", gtin=EAN), entry("Drill")], None)
    assert near(ours, theirs, [0]) == {0}
    assert 1 in near(ours, theirs, [1])


def test_near_leaves_out_a_neighbour_with_no_hope():
    ours = Index([entry("Acme Kettle K20 Red 900 W"), entry("Acme Drill D75 Blue 500 W")], None)
    assert near(ours, Index([entry("Acme Kettle K31 Blue 500 W")], None), [0]) < {0, 1}


def test_a_screen_size_may_be_rounded():
    name = "Acme Book MLH120A {} Laptop"
    assert matched([entry(name.format('13.3"'))], [entry(name.format("13-inch"))])
    assert not matched([entry(name.format('13.3"'))], [entry(name.format("14-inch"))])


def test_an_accessory_matches_itself_whether_or_not_it_says_for():
    ours, theirs = "Acme ToughSkin Case For Jet - JT3BLKTS", "Jet ToughSkin - JT3-BLK-TS"
    [row] = scored([entry(ours)], [entry(theirs)])
    assert row.reason != "one is made for the other"


def test_in_one_language_a_word_in_anothers_place_is_no_match():
    shelf = [entry(f"Borel {name}") for name in ("Day Cream", "Hand Soap", "Lip Balm")]
    ours, theirs = (
        [entry(f"Acme Ultimate Blends Wild {word} Repair Shampoo"), *shelf]
        for word in ("Fig", "Oat")
    )
    assert matched(ours, theirs) == [(1, 1), (2, 2), (3, 3)]
    assert scored(ours, theirs)[0].score <= 0.5
