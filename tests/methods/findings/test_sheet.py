import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pandas.testing import assert_frame_equal

import polisemi as ps
from polisemi.methods.findings.keys import Key
from polisemi.stats.sampled import draw


@pytest.mark.parametrize("first", [2, 5])
def test_any_first_part_of_a_draw_has_the_stated_probabilities(first):
    sizes, rng = np.array([1.0, 1, 2, 30, 3, 1, 5, 8, 1, 2]), np.random.default_rng(1)
    totals = np.zeros(10)
    for _ in range(4000):
        rows, probabilities = draw(sizes, 5, rng)
        assert len(set(rows)) == 5
        totals[rows[:first]] += 1 / (probabilities[:first] * first / 5)
    assert totals / 4000 == pytest.approx(1, abs=0.13)  # 2.5 errors of the rarest unit


def test_neither_a_column_nor_the_order_shows_the_label(units, coded):
    sheet = ps.validation_sheet(units, 600, seed=1)
    assert list(sheet) == ["number", "doc_id", "segment", "before", "text", "after", "code", "key"]
    assert sheet.code.isna().all()
    has_topic = sheet.merge(units, on=["doc_id", "segment"]).topic.notna()
    assert abs(has_topic.corr(sheet.number)) < 0.1
    assert abs(has_topic.astype(int).autocorr()) < 0.1
    assert min(sheet.key.str[place].nunique() for place in range(48)) > 25


def test_unsure_units_are_likelier_to_be_drawn(units, coded):
    drawn = ps.coded_units(units, coded()).merge(units, on=["doc_id", "segment"])
    chances = drawn[["tax", "war", "faith"]]
    assert drawn.probability.corr((chances * (1 - chances)).sum(axis=1)) > 0.5
    assert (1 / drawn.probability).sum() == pytest.approx(len(units), rel=0.1)


def test_neighbours_are_those_in_the_document_however_the_table_is_sorted(units):
    sheet = ps.validation_sheet(units.sample(frac=1, random_state=1), 10_000, seed=1)
    texts = units.groupby("doc_id").text
    expected = units.assign(before=texts.shift(1), after=texts.shift(-1))[list(sheet)[1:6]]
    assert sorted(sheet.iloc[:, 1:6].values.tolist()) == sorted(expected.fillna("").values.tolist())


def test_a_model_needs_its_texts():
    texts = ps.corpus(["tax tax", "war war", "tax war"])
    model = ps.textmodel_lda(ps.dfm(ps.tokens(texts)), 2, max_iter=100, seed=1)
    with pytest.raises(ValueError, match="texts="):
        ps.validation_sheet(model)
    sheet = ps.validation_sheet(model, texts=texts).assign(code="topic2")
    assert ps.topic_shares(model, coded=sheet).share.tolist() == [0, 1]


@settings(derandomize=True, max_examples=50)
@given(st.integers(0, 2**32 - 1), st.floats(0, 1, width=32), st.integers(0, 47))
def test_a_key_is_read_back_unless_a_letter_changed(number, probability, place):
    key = Key(number, number, number, probability, number, number % 2**16, number)
    word = key.spelt()
    assert Key.read(f" {word.upper()} ") == key
    assert Key.read(word[:place] + "ab"[word[place] == "a"] + word[place + 1 :]) is None


def test_a_stored_key_keeps_its_meaning():
    key = Key.read("4mcjj4ogaayc3pzxg2p5d5tvsvxlqdd7fdv6erz2ad7mkdmv")
    assert (key.number, key.size) == (1, 300)


def test_codes_count_however_they_are_typed_and_sorted(units, coded):
    sheet = coded()
    typed = sheet.assign(doc_id=0, segment=0, code=" " + sheet.code.str.title() + "\xa0")
    typed = typed.rename(columns={"code": "Code ", "key": "KEY"}).sort_values("text")
    expected = ps.topic_shares(units, "party", coded=sheet)
    assert_frame_equal(ps.topic_shares(units.iloc[::-1], "party", coded=typed), expected)


def test_a_sheet_may_be_indexed_by_its_keys(units, coded):
    expected = ps.coded_units(units, coded())
    assert_frame_equal(ps.coded_units(units, coded().set_index("key")), expected)


@pytest.mark.parametrize("word", ["", "None", "none of these"])
def test_a_table_may_spell_out_that_a_unit_has_no_topic(units, coded, word):
    plain = units[["doc_id", "segment", "topic"]].astype({"topic": object})
    found = ps.evaluate_topics(plain.fillna({"topic": word}), coded())
    assert found == ps.evaluate_topics(plain, coded())


def test_topics_may_be_numbers():
    units = pd.DataFrame({"doc_id": list("abc"), "text": list("xyz"), "topic": ["01", "02", "10"]})
    sheet = ps.validation_sheet(units).sort_values("doc_id").assign(code=[1.0, "2", "10,0"])
    assert ps.coded_units(units, sheet).code.tolist() == ["01", "02", "10"]
    numbered = units.assign(topic=["topic1", "topic2", "topic10"])
    typed = sheet.assign(code=["Topic 1", "topic_2", "TOPIC10"])
    assert ps.coded_units(numbered, typed).code.tolist() == numbered.topic.tolist()


def test_a_half_finished_sheet_has_half_the_probabilities(units, coded):
    sheet = coded()
    whole = ps.coded_units(units, sheet).set_index("text").probability
    for half in sheet[:100], sheet.assign(code=sheet.code.where(sheet.number % 100 < 50, "?")):
        found = ps.coded_units(units, half).set_index("text").probability
        assert (found / whole[found.index]).to_numpy() == pytest.approx(0.5)


def test_a_skipped_row_is_named(units, coded):
    with pytest.warns(ps.PolisemiWarning, match=r"1 row of the sheet was passed over \(number 8\)"):
        ps.topic_shares(units, coded=coded().drop(index=7))


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda s: s.sort_values("doc_id")[:100], "not a fair sample"),
        (lambda s: s.sort_values("text")[:100], "not a fair sample"),
        (lambda s: s.assign(code=s.code.replace("none", "")), "not a fair sample"),
        (lambda s: s.assign(code=s.code.replace("tax", "")), "not a fair sample"),
        (lambda s: s.assign(code=s.code.replace("none", ""))[:40], "not a fair sample"),
        (lambda s: s.assign(code=s.code.replace("war", "war; tax")), "only its main topic"),
        (lambda s: s.assign(code_note="hard"), 'column "code_note"'),
        (lambda s: s.assign(text=s.text.to_numpy()[::-1]), "only some columns are sorted"),
        (lambda s: s.assign(code=s.code.mask(s.number == 3, "taxes")), 'number 3.*mean "tax"'),
        (lambda s: s.assign(key=s.key.mask(s.number == 3)), "1 coded row, first in row 3"),
        (lambda s: s.drop(columns="key"), 'no column "key"'),
        (lambda s: s.drop(columns="code"), 'no column "code"'),
        (lambda s: s.assign(code=None), "no codes yet"),
    ],
)
def test_a_sheet_that_would_mislead_is_refused(units, coded, change, message):
    with pytest.raises(ValueError, match=message):
        ps.topic_shares(units, coded=change(coded()))


def test_a_sheet_serves_another_model_of_the_same_units_only(units, coded):
    other = units[["doc_id", "segment", "text", "topic"]].assign(topic=units.topic[::-1].array)
    assert len(ps.coded_units(other, coded())) == 200
    for changed in units[1:], units.assign(text=units.text[::-1].array):
        with pytest.raises(ValueError, match="drawn from other units"):
            ps.coded_units(changed, coded())
    with pytest.raises(ValueError, match="several draws"):
        ps.coded_units(units, [coded(), coded(seed=2)])


def test_coders_share_a_unit_unless_it_has_a_final_code(units, coded):
    ann = coded(1500)
    bo = ann.assign(code=ann.code.replace("war", "none"))
    war = (units.truth == "war").mean()
    side_by_side = ann.rename(columns={"code": "code_ann"}).assign(**{"Code Bo": bo.code})
    for both in [ann, bo], pd.concat([ann, bo]), side_by_side:
        assert ps.topic_shares(units, coded=both).share[1] == pytest.approx(war / 2)
    for name in "final", "code_final", "Final code":
        settled = side_by_side.assign(**{name: ann.code.where(ann.code != bo.code)})
        assert ps.topic_shares(units, coded=settled).share[1] == pytest.approx(war)
    assert (
        len(ps.coded_units(units, [ann.assign(final=ann.code), bo.assign(final=ann.code)])) == 1500
    )


def test_a_sample_of_ones_own_needs_only_its_probabilities(units, coded):
    own = ps.coded_units(units, coded())
    assert_frame_equal(ps.topic_shares(units, coded=own), ps.topic_shares(units, coded=coded()))
    for wrong in own.assign(probability=1), own.assign(probability=1 / 1500), own[::2]:
        with pytest.raises(ValueError, match="but there are 1,500"):
            ps.topic_shares(units, coded=wrong)
    with pytest.raises(ValueError, match="above 0"):
        ps.topic_shares(units, coded=own.assign(probability=0))
    with pytest.raises(ValueError, match=r'"x\.'):
        ps.topic_shares(units, coded=own.assign(doc_id="x"))
