"""Saving what was made in Python, and reading it again."""

import datetime as dt
import decimal
from pathlib import Path
from unittest import mock

import numpy as np
import pandas as pd
import pyarrow as pa
import pyreadr
import pytest
import rdata
from hypothesis import given
from hypothesis import strategies as st

import polisemi as ps
from polisemi.objects.equality import same
from polisemi.r.files import serialize, unserialize
from polisemi.r.format import compression, source
from polisemi.r.format.nodes import is_na
from polisemi.r.mapping import encode


def made_here():
    """One of each object. r_files/format1.rds holds these, as format 1 saved them."""
    texts = {"a": "Tax the banks. Tax more!", "b": "", "c": "The army won the war."}
    corpus = ps.corpus(texts, docvars={"year": [1990, 2000, 2010]}, meta={"title": "T"})
    keys = ps.dictionary({"eco": ["tax*", "bank*"], "world": {"mil": "war"}})
    toks = ps.tokens(corpus)
    counts = ps.dfm(toks)
    return {
        "corpus": corpus,
        "tokens": toks,
        "dfm": counts,
        "dictionary": keys,
        "lda": ps.textmodel_lda(counts, 2, max_iter=100, seed=1),
        "seeded": ps.textmodel_seededlda(counts, keys, max_iter=100, seed=1, rng="gcc16"),
        "newsmap": ps.textmodel_newsmap(counts, ps.dfm(ps.tokens_lookup(toks, keys))),
        "stream": ps.RStream(7),
        "classification": ps.classify(corpus, keys, model="newsmap", exhaustive=True),
    }


def check_equal_to_made_here(found):
    made = made_here()
    assert found.pop("stream").runif(3).tolist() == made.pop("stream").runif(3).tolist()
    ours, theirs = made.pop("classification"), found.pop("classification")
    pd.testing.assert_frame_equal(theirs.topics, ours.topics, check_dtype=False)
    assert ({"smooth": 0, "exhaustive": True, "ignore": []} | theirs.settings, theirs.model) == (
        ours.settings,
        ours.model,
    )
    assert found == made
    assert found["lda"].stream.runif(1) == made["lda"].stream.runif(1)


@pytest.mark.parametrize("compress", [True, False, "gzip", "bzip2", "xz"])
@pytest.mark.parametrize("version", [2, 3])
def test_objects_come_back_equal(tmp_path, compress, version):
    ps.write_rds(made_here(), tmp_path / "a.rds", compress=compress, version=version)
    check_equal_to_made_here(ps.read_rds(tmp_path / "a.rds"))
    ps.write_rdata(made_here(), tmp_path / "a.RData", compress=compress, version=version)
    check_equal_to_made_here(ps.read_rdata(tmp_path / "a.RData"))


def test_format_1_still_opens():
    check_equal_to_made_here(ps.read_rds(Path(__file__).with_name("r_files") / "format1.rds"))


def test_a_later_format_is_refused():
    later = serialize({"polisemi_class": "RStream", "polisemi_format": 99})
    with pytest.raises(ValueError, match="format 99, from a later polisemi"):
        unserialize(later)


def test_saving_records_no_user_folder_or_time(tmp_path):
    for name in "ab":
        ps.write_rds(made_here(), tmp_path / name)
    assert (tmp_path / "a").read_bytes() == (tmp_path / "b").read_bytes()
    assert b"directory" not in serialize(made_here())


NOON = dt.datetime(2020, 7, 1, 12)


@pytest.mark.parametrize(
    ("column", "r_type", "expected"),
    [
        (pd.Series([1, 2], dtype="uint8"), "INTEGER", [1, 2]),
        (pd.Series([1, None], dtype="Int16"), "INTEGER", [1, None]),
        (pd.Series([1, None], dtype="int64[pyarrow]"), "INTEGER", [1, None]),
        (pd.Series([1, None], dtype=object), "INTEGER", [1, None]),
        (pd.Series([2**53, -(2**31)]), "DOUBLE", [2**53, -(2**31)]),
        (pd.Series([0.5, None], dtype="float32"), "DOUBLE", [0.5, None]),
        (pd.Series([1, 0.5], dtype=object), "DOUBLE", [1, 0.5]),
        (pd.Series([0.5, 0], dtype="Sparse[float]"), "DOUBLE", [0.5, 0]),
        (pd.Series([True, None]), "LOGICAL", [True, None]),
        (pd.Series([None, None]), "LOGICAL", [None, None]),
        (pd.Series(["NA", np.nan], dtype=object), "CHARACTER", ["NA", None]),
        (pd.Series(["NA", None], dtype="string[python]"), "CHARACTER", ["NA", None]),
        (pd.Series([1990, None], dtype="Int64").astype("category"), "factor", ["1990", None]),
        (
            pd.Series(pd.arrays.ArrowExtensionArray(pa.array(["a", None]).dictionary_encode())),
            "factor",
            ["a", None],
        ),
        (pd.Series([NOON.date(), None]), "Date", [NOON.date(), None]),
        (pd.Series([NOON, None]), "POSIXct", ["2020-07-01 12:00:00+00:00", None]),
        (pd.Series([NOON]).dt.tz_localize("Asia/Tokyo"), "POSIXct", ["2020-07-01 12:00:00+09:00"]),
        (
            pd.Series(pd.to_datetime(["2020-07-01 12:00-05:00"])),
            "POSIXct",
            ["2020-07-01 12:00:00-05:00"],
        ),
        (pd.Series([dt.timedelta(1.5), None]), "difftime", [dt.timedelta(1.5), None]),
        (pd.Series([["a", "b"], "c"]), "LIST", [["a", "b"], "c"]),
    ],
    ids=lambda value: str(getattr(value, "dtype", "")),
)
def test_how_a_docvar_crosses(column, r_type, expected):
    x = ps.corpus(["text"] * len(column)).assign(v=column)
    node = encode(x).attributes["docvars"].fields()["v"]
    assert [*node.classes, node.type.name][0] == r_type
    back = ps.docvars(unserialize(serialize(x)), "v")
    found = back.map(str) if r_type == "POSIXct" else back
    assert [None if gap else v for v, gap in zip(found, back.isna(), strict=True)] == expected


def test_na_and_nan_stay_apart():
    both = pd.arrays.FloatingArray(np.array([np.nan, 0]), np.array([False, True]))
    assert is_na(encode(pd.Series(both)).value).tolist() == [False, True]
    assert is_na(
        encode(pd.Series(pd.arrays.ArrowExtensionArray(pa.array([np.nan, None])))).value
    ).tolist() == [False, True]
    assert is_na(encode(pd.Series([np.nan, 1])).value).tolist() == [True, False]
    assert not is_na(encode(np.array([np.nan, 1])).value).any()


@pytest.mark.parametrize(
    ("values", "message"),
    [
        ([2**63], "whole number as large as"),
        ([2**70], "cannot hold these values exactly"),
        ([decimal.Decimal("0.1")], "no type for decimal"),
        ([dt.time(12)], "no type for time"),
        (pd.period_range("2020", periods=1, freq="Y"), "no type for period"),
        (pd.interval_range(0, 1), "no type for interval"),
        (pd.to_datetime(["2020-01-01 00:00:00.000000001"]), "nanoseconds"),
        (pd.to_datetime(["2020-01-01 00:00+05:30"]), "fixed offset"),
        (["a\0b"], "NUL character"),
        ([{1, 2}], "no form for a set"),
    ],
)
def test_what_r_cannot_hold_is_an_error(tmp_path, values, message):
    with pytest.raises((TypeError, ValueError), match=message) as caught:
        ps.write_rds(ps.corpus("text").assign(v=values), tmp_path / "a.rds")
    assert 'docvars: column "v"' in str(caught.value) or "NUL" in message
    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize("names", [["a", "a"], ["a", None]])
@pytest.mark.parametrize("cells", [[1, 2], [0.5, 2], [True, None], ["x", None], [1j, 2]])
def test_a_matrix_of_any_type_may_have_row_names_that_a_data_frame_may_not(names, cells):
    matrix = encode(np.array([cells, cells])).with_attributes({"dimnames": encode([names, None])})
    saved = serialize(ps.RObject(matrix))
    assert serialize(table := unserialize(saved)) == saved
    assert table.shape == (2, 2)


def test_an_index_that_holds_data_is_kept():
    table = pd.DataFrame({"year": [1990, 2000], "n": [1, 2]})
    assert unserialize(serialize(table.set_index("year"))).equals(table)
    assert unserialize(serialize(table.set_index("year", drop=False))).equals(table)
    assert unserialize(serialize(table.set_axis([1990, 2000]))).index.tolist() == [1990, 2000]
    assert unserialize(serialize(pd.Series({1990: 1, 2000: 2}))).to_dict() == {"1990": 1, "2000": 2}
    assert unserialize(serialize(table.iloc[::-1])).index.tolist() == [1, 0]
    assert unserialize(serialize(table.set_index("year")["n"])).to_dict() == {"1990": 1, "2000": 2}


words = st.text(st.characters(exclude_categories=["Cs"], exclude_characters="\0"), max_size=5)
singles = st.none() | st.booleans() | st.integers(-(2**31) + 1, 2**31 - 1) | st.floats() | words
nested = st.recursive(singles, lambda inner: st.dictionaries(words.filter(bool), inner, min_size=1))


@given(nested | st.lists(words, min_size=2) | st.dates() | st.binary())
def test_plain_values_come_back_equal(value):
    assert same(unserialize(serialize(value)), value)


@given(st.lists(st.lists(words)), st.integers(16, 40))
def test_items_may_straddle_the_chunks_that_are_read(documents, chunk):
    x = ps.as_tokens(documents)
    with mock.patch.object(source, "_CHUNK", chunk):
        assert unserialize(serialize(x)) == x


def test_other_readers_agree_on_a_plain_table(tmp_path):
    table = pd.DataFrame({"n": [1, 2], "x": [0.5, np.nan], "s": ["\xe9", "b"], "f": [True, False]})
    ps.write_rds(table, tmp_path / "ours.rds")
    for theirs in (
        pyreadr.read_r(tmp_path / "ours.rds")[None],
        rdata.read_rds(tmp_path / "ours.rds"),
    ):
        assert (
            theirs.astype(table.dtypes)
            .reset_index(drop=True)
            .set_axis(table.columns, axis=1)
            .equals(table)
        )
    pyreadr.write_rds(tmp_path / "theirs.rds", table.astype({"s": object}))
    assert ps.read_rds(tmp_path / "theirs.rds").astype(table.dtypes).to_csv(index=False) == (
        table.to_csv(index=False)
    )


@pytest.mark.parametrize("failure", [OSError("No space left"), KeyboardInterrupt()])
def test_a_failed_write_leaves_the_old_file(tmp_path, failure):
    ps.write_rds("old", tmp_path / "a.rds")

    def half_written(parts):
        yield b"half"
        raise failure

    with mock.patch.dict(compression.PACKERS, gzip=half_written), pytest.raises(type(failure)):
        ps.write_rds("new", tmp_path / "a.rds")
    assert [path.name for path in tmp_path.iterdir()] == ["a.rds"]
    assert ps.read_rds(tmp_path / "a.rds") == "old"


def test_what_could_not_be_read_again_is_not_written():
    loop, deep = [], "end"
    loop.append(loop)
    for _ in range(260):
        deep = [deep, None]
    for value in loop, deep:
        with pytest.raises(ValueError, match="250 levels"):
            serialize(value)


@pytest.mark.parametrize(
    "columns", [{"b": [dt.date(2020, 1, 1)] * 2}, {"a": ["x", "y"], "b": [True, None]}]
)
def test_a_table_that_no_matrix_can_hold_needs_unique_row_names(columns):
    with pytest.raises(ValueError, match="unique"):
        serialize(pd.DataFrame(columns, index=["r", "r"]))
