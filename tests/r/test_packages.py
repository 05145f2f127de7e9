"""Objects of R's other packages, against what R makes of them. r_files/packages.R saved both."""

import copy
import datetime as dt
import pickle
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import sparse

import polisemi as ps
from polisemi.objects.equality import same
from polisemi.r.files import serialize, unserialize
from polisemi.r.format import container
from polisemi.r.format.nodes import InvalidData, Type, numbers
from polisemi.r.mapping import decode, encode, patch

FILE = Path(__file__).with_name("r_files") / "packages.rds"
with FILE.open("rb") as file:
    NODES = container.load(file, workspace=False).fields()
SAVED = ps.read_rds(FILE)


def pairs(group):
    return [pytest.param(p["given"], p["wanted"], id=name) for name, p in SAVED[group].items()]


@pytest.mark.parametrize("name", NODES)
def test_what_was_read_is_written_back_the_same(name):
    value = SAVED[name]
    for copied in (value, copy.deepcopy(value), pickle.loads(pickle.dumps(value))):
        assert patch.diff(encode(copied), NODES[name]) is None


def test_every_class_of_matrix_has_the_cells_and_names_that_r_shows():
    for name, pair in SAVED["matrices"].items():
        ours, theirs = pair["given"], pd.DataFrame(pair["wanted"])
        ours = ps.as_matrix(ours) if sparse.issparse(ours) else ours
        assert pd.DataFrame(ours).astype(float).equals(theirs), name


def test_a_changed_matrix_is_not_written_in_its_old_layout():
    symmetric = copy.deepcopy(SAVED["matrices"]["dsCMatrix"]["given"])
    symmetric.data[1] = 99
    assert encode(symmetric).classes == ["dgCMatrix"]
    assert same(unserialize(serialize(symmetric)), symmetric)


@pytest.mark.parametrize(
    "name", ["dsTMatrix", "lgRMatrix", "dtpMatrix", "indMatrix", "ddiMatrix.1"]
)
def test_a_matrix_whose_slots_disagree_is_refused(name):
    node = NODES["matrices"].fields()[name].fields()["given"]
    for slot in node.attributes.keys() & {"i", "j", "p", "x", "perm", "Dim"}:
        wrong = numbers(node.attributes[slot].type, [7, -1, 2**30, 0, 5] * 3)
        with pytest.raises(InvalidData, match="malformed"):
            decode(node.with_attributes({slot: wrong}))


@pytest.mark.parametrize(("given", "wanted"), pairs("keys"))
def test_dictionaries_of_lists_whose_names_repeat_or_are_missing(given, wanted, tmp_path):
    assert ps.dictionary(given).root == ps.as_dictionary(given).root == wanted.root
    assert list(ps.dictionary(given).flat()) == list(wanted.flat())
    ps.write_rds(given, tmp_path / "keys.rds")
    assert ps.dictionary(file=tmp_path / "keys.rds").root == wanted.root


@pytest.mark.parametrize(("given", "wanted"), pairs("corpora"))
def test_corpora_of_tm(given, wanted):
    assert not ps.compare(ps.corpus(given), wanted).differences
    assert ps.docvars(ps.corpus(given)).dtypes.equals(ps.docvars(wanted).dtypes)


def test_a_saved_corpus_of_tm_is_read_as_texts(tmp_path):
    ps.write_rds(SAVED["corpora"]["framed"]["given"], tmp_path / "tm.rds")
    assert ps.readtext(tmp_path / "tm.rds")["year"].tolist() == [1990, 1991, 1992]


@pytest.mark.parametrize(("given", "wanted"), pairs("counts"))
def test_dfms_of_matrices(given, wanted):
    assert ps.as_dfm(given) == wanted


def test_tokens_of_a_list_whose_names_repeat_and_whose_vectors_are_of_any_type():
    words = SAVED["words"]
    assert ps.as_tokens(words["given"], unique_docnames=False) == words["wanted"]
    with pytest.raises(ValueError, match='"a" repeat'):
        ps.tokens(words["given"])


def test_a_named_list_from_r_is_a_list_of_phrases():
    toks = ps.tokens_compound(ps.tokens("a new york times"), SAVED["phrases"])
    assert ps.types(toks) == ["a", "new_york", "times"]


def test_a_dfm_has_the_row_names_that_were_set_in_r():
    assert ps.docnames(SAVED["renamed"]) == ["p", "q", "r"]
    assert ps.docid(SAVED["renamed"]).tolist() == ["a", "b", "c"]
    assert ps.docnames(unserialize(serialize(SAVED["renamed"][1:]))) == ["q", "r"]


def test_integers_of_64_bits_are_exact():
    table = SAVED["columns"]
    assert table["id"].tolist() == [1234567890123456789, pd.NA, -2]
    assert SAVED["ids"]["one"] == 1234567890123456789
    assert SAVED["ids"]["grid"].tolist() == [[1234567890123456789, -2]]
    texts = ps.corpus(table.iloc[[0, 2]].assign(text="tax"), docid_field="id")
    assert ps.docnames(texts) == ["1234567890123456789", "-2"]


@settings(max_examples=30)
@given(st.lists(st.none() | st.integers(1 - 2**63, 2**63 - 1)))
def test_any_integers_of_64_bits_come_back(values):
    column = pd.array([2**53 + 1, 0x7FF00000000007A2, *values], "Int64")  # one has the bits of NA
    assert unserialize(serialize(pd.DataFrame({"id": column})))["id"].array.equals(column)


def test_columns_that_are_no_plain_vector_have_an_object_for_each_row():
    first, _, last = SAVED["columns"].to_dict("records")
    in_utc = [row["time"].astimezone(dt.UTC).isoformat() for row in (first, last)]
    assert in_utc == ["2020-10-25T00:30:00.250000+00:00", "2020-10-25T01:30:00.250000+00:00"]
    assert (first["grid"].tolist(), first["record"]) == ([1, 4], {"low": 1, "high": 2.5})
    assert (last["clock"], repr(last["period"])) == (None, "<R Period, row 3>")
    assert SAVED["objects"]["words"][2] == ["The", "army", "won", "the", "war"]


def test_rearranged_rows_are_written_as_r_would_have_them():
    table = SAVED["columns"].iloc[[2, 0, 0]].reset_index(drop=True)
    assert patch.diff(encode(table), NODES["rearranged"]) is None


def test_such_columns_survive_a_join_and_a_corpus():
    table = SAVED["columns"].drop(columns=["id", "small_id"])
    joined = pd.DataFrame({"n": [3, 1, 1], "text": "tax"}).merge(table)
    docvars = encode(ps.tokens(ps.corpus(joined))).attributes["docvars"].fields()
    for name in table:
        assert patch.diff(docvars[name], NODES["rearranged"].fields()[name]) is None, name


def test_rows_that_a_join_adds_are_missing():
    table = pd.DataFrame({"n": [9, 2]}).merge(SAVED["columns"], how="left")
    again = unserialize(serialize(table))
    assert [row.tolist() for row in again["grid"]] == [[None, None], [2, 5]]
    assert again["clock"].isna().tolist() == [True, False]


def test_an_edited_cell_is_written_as_it_now_is():
    table = ps.read_rds(FILE)["columns"]
    table["grid"][0][0], table["inner"][1]["p"] = 50, 60
    table.loc[0, "clock"] += dt.timedelta(days=1)
    again = unserialize(serialize(table))
    assert (again["grid"][0][0], again["inner"][1]["p"], again["clock"][0].day) == (50, 60, 2)


def test_rows_of_objects_are_picked_or_refused_by_name():
    table = SAVED["objects"].iloc[[2, 0]]
    columns = encode(table.drop(columns="runs")).fields()
    assert ps.docnames(decode(columns["words"])) == ["c", "a"]
    assert decode(columns["sparse"]).toarray().tolist() == [[2, 6], [3, 0]]
    assert decode(columns["sparse"]).dimnames == (["c", "a"], ["b", "c"])
    with pytest.raises(ValueError, match='column "runs": only R can rearrange the rows'):
        encode(table)


def test_a_column_of_another_length_than_its_table_is_refused():
    for column in NODES["columns"].value:
        rows = numbers(Type.INTEGER, np.arange(1, 5))
        table = replace(NODES["columns"], value=[column] * len(NODES["columns"].value))
        with pytest.raises(InvalidData, match="differ in length"):
            decode(table.with_attributes({"row.names": rows}))
