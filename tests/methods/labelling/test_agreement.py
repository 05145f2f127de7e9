"""Coding sheets, and the agreement of experts with labels."""

import numpy as np
import pandas as pd
import pytest

import polisemi as ps


@pytest.fixture(scope="module")
def labels():
    book = ps.codebook(
        pd.DataFrame({"code": [1, 2, 3], "name": ["Tax", "War", "Farm"], "text": ["", "", "crop"]})
    )
    return ps.label_topics({1: ["tax"], 2: ["war"], 3: ["crop"], 4: ["jazz"]}, book)


def sheet(first, second="", coder=""):
    return pd.DataFrame({"topic": [1, 2, 3, 4], "coder": coder, "first": first, "second": second})


SHEETS = [
    sheet([1, 2, 1, "none"], [None, None, 3, None]),
    sheet(["tax", "2. War", "War", "None"], ["Tax", "NA", "farm", ""]),
    sheet([1.0, 3.0, 3.0, 1.0], [np.nan, 2.0, np.nan, np.nan]),
]


def test_the_sheet_hides_the_labels(labels):
    form = ps.coding_sheet(labels)
    assert form["words"].tolist() == ["tax", "war", "crop", "jazz"]
    assert (form.drop(columns=["topic", "words"]) == "").all(axis=None)


def test_agreement(labels):
    result = ps.expert_agreement(labels, SHEETS)
    topics = result.topics
    assert topics["experts"].tolist() == ["1", "2", "1;2;3", "none"]
    assert topics["match"].all()
    assert topics["first"].tolist() == pytest.approx([1, 2 / 3, 1 / 3, 2 / 3])
    assert topics["second"].tolist() == pytest.approx([0, 1 / 3, 2 / 3, 0])
    assert (result.first, result.second) == pytest.approx((8 / 12, 3 / 12))
    ratings = [list("111"), list("223"), list("123"), ["none", "none", "1"]]
    each = ps.fleiss_kappa(ratings, by_label=True)
    assert result.kappa == pytest.approx(ps.fleiss_kappa(ratings))
    assert result.labels["kappa"].tolist() == pytest.approx(each.tolist())
    assert topics["kappa"][2] == pytest.approx(each[["1", "2", "3"]].mean())


def test_sheets_may_come_in_one_table(labels):
    rows = pd.concat(form.assign(coder=name) for name, form in zip("xyz", SHEETS, strict=True))
    assert ps.expert_agreement(labels, rows) == ps.expert_agreement(labels, SHEETS)


def test_blanks_overrides_and_a_single_coder(labels):
    edited, form = labels.with_overrides({4: "Music"}), sheet([1, "", "", "music"])
    result = ps.expert_agreement(edited, form)
    assert result.topics["coders"].tolist() == [1, 0, 0, 1]
    assert "1 of 2 topics" in repr(result)
    assert np.isnan(result.kappa)
    assert ps.expert_agreement(edited, form, overridden=True).first == 1


@pytest.mark.parametrize(
    ("sheets", "message"),
    [
        ({"Ann": sheet("Frm")}, 'topic "1" in the sheet \'Ann\' has "Frm".*did you mean "Farm"'),
        ([sheet("")], "no answers"),
        ([sheet([1, 1, 1, ""], 2)], "second choice and no first"),
        ([sheet(1).assign(topic=9)], 'unknown topic "9"'),
        (pd.concat(SHEETS), "coded twice"),
        ([sheet(1, coder=["Ann", "", "", ""]), sheet(2, coder="Ann")], 'twice by "Ann"'),
        ([sheet(1).drop(columns="first")], 'no column "first"'),
        ([], "at least one"),
        ("sheet.csv", "read_table"),
    ],
)
def test_bad_sheets(labels, sheets, message):
    with pytest.raises((ValueError, TypeError), match=message):
        ps.expert_agreement(labels, sheets)
