"""Positions by group, from the model alone and corrected by a sheet."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from scipy import stats

import polisemi as ps

WORDS = np.array(["Nationalise", "Regulate", "Review", "Deregulate", "Privatise"])


@pytest.fixture(scope="module")
def units():
    """Six documents of very different lengths, whose model follows the year and not the truth."""
    rng = np.random.default_rng(1)
    doc = np.repeat(range(6), [40, 60, 80, 120, 200, 400])
    truth = (rng.normal(np.where(doc % 2, 0.7, -0.7), 0.9).round().clip(-2, 2)).astype(int)
    table = pd.DataFrame({"doc_id": [f"d{i}" for i in doc]})
    return table.assign(
        segment=table.groupby("doc_id").cumcount() + 1,
        text=[f"{word} it." for word in WORDS[truth + 2]],
        position=doc // 2 + doc / 100,
        lean=rng.normal(size=len(doc)),
        party=np.where(doc % 2, "B", "A"),
        year=1990 + doc // 2,
        truth=truth,
    )


def scored(units, n, seed=1, **options):
    sheet = ps.validation_sheet(units, n, seed=seed, **options)
    return sheet.assign(code=sheet.merge(units, on=["doc_id", "segment"])["truth"])


def test_documents_are_the_clusters_and_count_equally(units):
    found = ps.group_positions(units, "party").set_index("party").loc["A"]
    own = [0, 1.02, 2.04]
    assert (found.position, found.clusters, found.n) == (pytest.approx(1.02), 3, 320)
    low, high = stats.t.interval(0.95, 2, np.mean(own), stats.sem(own))
    assert found.low < low < high < found.high < 2 * high
    by_unit = ps.group_positions(units, "party", weight="unit")
    assert_allclose(by_unit.position, units.groupby("party").position.mean())


def test_one_document_has_no_interval_and_a_missing_position_counts_nowhere(units):
    gaps = units.assign(position=units.position.mask(units.doc_id == "d0"))
    found = ps.group_positions(gaps, "year")
    assert found.position[0] == pytest.approx(0.01)
    assert found.low.isna().tolist() == [True, False, False]
    assert "one cluster" in found.note[0]


def test_parts_of_a_document_do_not_get_the_position_of_the_whole(units):
    with pytest.raises(ValueError, match="varies within documents"):
        ps.group_positions(units, units.segment % 2)


def test_a_sheet_is_blind_and_draws_equally_from_documents_or_groups(units):
    sheet = ps.validation_sheet(units, 120, seed=1)
    assert not {"position", "lean"} & set(sheet)
    assert sheet.doc_id.value_counts().tolist() == [20] * 6
    sheet = ps.validation_sheet(units, 60, by=units.doc_id == "d5", seed=1)
    assert sheet.doc_id.value_counts().tolist() == [30, 6, 6, 6, 6, 6]


def test_only_true_neighbours_are_context(units):
    sheet = ps.validation_sheet(units[units.segment.isin([1, 2, 5])], seed=1)
    assert set(sheet.segment[sheet.after != ""]) == {1}
    assert set(sheet.segment[sheet.before != ""]) == {2}


def test_scoring_every_unit_gives_the_truth_without_those_coded_none(units):
    sheet = scored(units, len(units))
    sheet["code"] = sheet.code.astype(object).mask(sheet.code == 0, "None")
    found = ps.group_positions(units, "party", coded=sheet, weight="unit")
    truth = units[units.truth != 0].groupby("party").truth.mean()
    for column in "position", "low", "high":
        assert_allclose(found[column], truth, atol=1e-6)


def test_corrected_intervals_hold_the_truth_and_words_narrow_them(units):
    truth = units.groupby("doc_id").truth.mean().to_numpy()
    sheets = [scored(units, 90, seed) for seed in range(15)]
    found = pd.concat(ps.group_positions(units, "doc_id", coded=sheet) for sheet in sheets)
    truths = np.tile(truth, len(sheets))
    assert ((found.low <= truths) & (truths <= found.high)).mean() > 0.9
    plain = np.concatenate([sheet.groupby("doc_id").code.mean() for sheet in sheets])
    assert np.std(found.position - truths) < 0.8 * np.std(plain - truths)


def test_corrections_ignore_the_models_direction_and_the_order_of_rows(units):
    sheet = scored(units, 60)
    other = units.assign(position=5 - 3 * units.position, lean=-units.lean)[::-1]
    one, two = (ps.group_positions(x, "party", coded=sheet) for x in (units, other))
    assert_allclose(one[["position", "low"]], two[["position", "low"]], atol=1e-6)
    one, two = (ps.evaluate_positions(x, sheet).correlation for x in (units, other))
    assert_allclose(one, -two, atol=1e-6)


def test_a_good_model_agrees_with_the_coders(units):
    good = units.assign(position=units.groupby("doc_id").truth.transform("mean"), lean=units.truth)
    found = ps.evaluate_positions(good, scored(good, 120))
    assert found.n.tolist() == [120, 6]
    assert (found.correlation > 0.95).all()


def test_groups_with_too_few_scores_say_so(units):
    sheet = scored(units, 60)
    found = ps.group_positions(units, "doc_id", coded=sheet[:1])
    assert found.position.count() == 1
    assert found.low.isna().all()
    assert found.note.str.contains("scored").all()


@pytest.mark.parametrize("spelt", ["−1", "– 1", "-1,0", " -1.0 ", "'-1", "－１"])
def test_scores_are_read_as_typed(units, spelt):
    sheet = scored(units, 30)
    typed = sheet.assign(code=sheet.code.astype(str).replace({"-1": spelt, "1": "+1"}))
    expected = ps.group_positions(units, coded=sheet)
    pd.testing.assert_frame_equal(ps.group_positions(units, coded=typed), expected)


@pytest.mark.parametrize(
    ("code", "problem"), [("left", "is not a score"), ("1-2", "is not a score"), (99, "far from")]
)
def test_a_slip_is_named(units, code, problem):
    sheet = scored(units, 40).astype({"code": object})
    sheet.loc[6, "code"] = code
    with pytest.raises(ValueError, match=f'"{code}" of number 7 .*{problem}'):
        ps.group_positions(units, coded=sheet)


def test_coders_are_averaged_unless_a_final_score_settles_it(units):
    sheet = scored(units, 40)
    expected = ps.group_positions(units, coded=sheet).position
    two = [sheet.assign(code=sheet.code + 1), sheet.assign(code=sheet.code - 1)]
    assert_allclose(ps.group_positions(units, coded=two).position, expected)
    settled = two[0].assign(final=sheet.code)
    assert_allclose(ps.group_positions(units, coded=settled).position, expected)


def test_skipping_the_units_at_one_end_is_refused(units):
    sheet = scored(units, 300)
    is_low = sheet.merge(units, on=["doc_id", "segment"]).lean < -0.5
    with pytest.raises(ValueError, match="not a fair sample"):
        ps.group_positions(units, coded=sheet.assign(code=sheet.code.mask(is_low)))


def test_topics_with_a_docvar_called_position_stay_topics():
    table = pd.DataFrame({"doc_id": ["a", "b"], "position": [1, 2], "text": "Hi.", "topic": "tax"})
    assert ps.validation_sheet(table).attrs["codes"] == ["tax", "none"]


def test_correlates_are_adjusted_r_squared(units):
    dated = units.assign(date=units.year.map("{}-05-01".format), tags=[["a"]] * len(units))
    found = ps.position_correlates(dated).set_index("variable")
    documents = units.groupby("doc_id").first()
    r = documents.position.corr(documents.year)
    assert_allclose(found.loc["year"], [1 - (1 - r**2) * 5 / 4, r, 6])
    assert found.correlation["date"] == pytest.approx(r)
    assert found.explained["party"] == 0
    assert "tags" not in found.index


def test_a_high_correlation_of_few_documents_is_not_passed_off_as_sure(units, monkeypatch):
    monkeypatch.setattr("polisemi.plots.report.chart", lambda *_, **__: None)  # slow to draw
    few = units[units.doc_id < "d4"]
    few = few.assign(position=few.doc_id.map({"d0": -1, "d1": 1, "d2": -0.3, "d3": 0.4}))
    sheet = scored(few, len(few))
    found = stats.pearsonr(*few.groupby("doc_id")[["position", "truth"]].mean().to_numpy().T)
    low, high = found.confidence_interval()
    expected = f"{found.statistic:.2f} (95% interval {low:.2f} to {high:.2f}), which is too unsure"
    assert expected in ps.report_positions(few, coded=sheet).html


def test_a_rare_score_that_the_sheet_offers_is_no_slip(units):
    sheet = ps.validation_sheet(units, 60, seed=1).assign(code=[-2] * 59 + [2])
    assert ps.group_positions(units, coded=sheet).coded[0] == 60


def test_two_namesakes_do_not_make_names_explain_the_scale():
    units = pd.DataFrame({"name": list("AABBCDEFGH"), "position": [5, 5, 0, 0, *range(6)]})
    assert ps.position_correlates(units).empty


def test_tied_documents_get_no_interval_of_no_width():
    units = pd.DataFrame({"party": list("AAABB"), "position": [1.0, 1, 1, 0, 0.5]})
    found = ps.group_positions(units, "party")
    assert found.low.isna().tolist() == [True, False]
    assert "tied" in found.note[0]
