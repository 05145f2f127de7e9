"""Reading what R saved, and giving it back unchanged. r_files/make.R made the files."""

import copy
import datetime as dt
import gzip
import pickle
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import rdata

import polisemi as ps
from polisemi.r.files import serialize, unserialize
from polisemi.r.format import container
from polisemi.r.mapping import decode, description, encode, patch

FILES = Path(__file__).with_name("r_files")


def stored(name):
    with (FILES / name).open("rb") as file:
        return container.load(file, workspace=False)


NODES = stored("values.rds").fields() | stored("models.rds").fields()
VALUES = ps.read_rds(FILES / "values.rds") | ps.read_rds(FILES / "models.rds")


def plain(column):
    return [None if pd.isna(value) else value for value in column]


@pytest.mark.parametrize("name", NODES)
def test_what_was_read_is_written_back_the_same(name):
    value = decode(NODES[name])
    assert patch.diff(encode(value), NODES[name]) is None
    written = serialize(value)
    assert serialize(unserialize(written)) == written
    assert serialize(pickle.loads(pickle.dumps(value))) == written
    assert serialize(copy.deepcopy(value)) == written


def test_code_and_environments_are_written_back_byte_for_byte():
    assert (
        serialize(ps.read_rds(FILES / "shared.rds"))[14:]
        == (gzip.decompress((FILES / "shared.rds").read_bytes())[14:])
    )
    assert repr(VALUES["code"]) == "[<R closure>, <R builtin>, <R special>]"


def test_quantedas_objects_equal_those_made_here():
    assert list(VALUES["corpus"]) == ["Tax the banks. Tax more!", "", "The army won the war."]
    assert ps.meta(VALUES["corpus"], "tags").to_dict() == {"x": 1, "y": 2}
    assert ps.meta(VALUES["corpus"], "directory", type="system") == "somewhere"
    toks = ps.tokens_remove(ps.tokens(VALUES["corpus"]), "the", padding=True)
    assert VALUES["tokens"] == toks
    assert VALUES["sentences"] == ps.corpus_reshape(VALUES["corpus"])
    assert VALUES["dfm"] == ps.dfm(toks, remove_padding=True)
    assert VALUES["keys_found"] == ps.tokens_lookup(toks, VALUES["dictionary"])
    assert ps.meta(VALUES["tfidf"], "weight_df", type="object")["scheme"] == "inverse"
    assert VALUES["fcm"].to_pandas().loc["Tax", "banks"] == 2
    assert ps.as_list(VALUES["dictionary"])["world"] == {"mil": ["war"], "none": [], "": ["peace"]}


def test_models_equal_a_fit_here():
    theirs, counts, keys = VALUES["seeded"], VALUES["dfm"], VALUES["dictionary"]
    with pytest.warns(ps.PolisemiWarning):
        ours = ps.textmodel_seededlda(counts, keys, max_iter=100, seed=1)
    for field in ("theta", "phi", "words", "seeds"):
        pd.testing.assert_frame_equal(
            getattr(theirs, field), getattr(ours, field), check_exact=True
        )
    assert ps.topics(theirs, seed=1).equals(ps.topics(ours, seed=1))
    assert plain(ps.predict(VALUES["newsmap"])) == ["eco", None, "world"]


@pytest.mark.parametrize("source", ["table", "corpus"])
def test_columns_keep_their_types(source):
    table = VALUES[source] if source == "table" else ps.docvars(VALUES[source])
    assert table.dtypes.astype(str).to_dict() == {
        "n": "Int64",
        "whole": "int64",
        "x": "float64",
        "nan": "Float64",
        "flag": "boolean",
        "iso": "str",
        "party": "category",
        "size": "category",
        "day": "date32[day][pyarrow]",
        "time": "datetime64[us, Europe/Zurich]",
        "year": "str",
        "city": "str",
    }
    assert plain(table["n"]) == [3, None, -1]
    assert table["nan"].isna().tolist() == [False, True, False]
    assert plain(table["iso"]) == ["NA", None, ""]
    assert (plain(table["party"]), list(table["party"].cat.categories)) == (
        ["L", None, "R"],
        [*"RLX"],
    )
    assert table["size"].cat.ordered
    assert plain(table["day"]) == [dt.date(2020, 3, 1), None, dt.date(1789, 4, 30)]
    assert table["time"].iloc[0].isoformat() == "2020-07-01T12:00:00.250000+02:00"
    assert table["year"].tolist() == ["2019", "2024", "1e+05"]
    assert table["city"].tolist() == ["Z\xfc\u20ac", "\u6771\u4eac", "Bern"]


def test_plain_values():
    assert VALUES["singles"][:5] == [1, 1.5, "a", True, 2j]
    assert VALUES["singles"][-2:] == [None, dt.date(2020, 3, 1)]
    assert VALUES["words"] == ["a", "b"]
    assert VALUES["raw"] == bytes(range(4))
    assert VALUES["named"].index.tolist() == ["a", "b"]
    assert VALUES["named_rows"]["n"].to_dict() == {"r": 1, "s": 2}
    assert VALUES["cube"][1, 0, 1] == 6
    assert plain(VALUES["labelled"].loc["r"]) == ["a", None]
    assert VALUES["sparse"].toarray().tolist() == [[0, 1, 0], [0, 0, 2]]
    assert VALUES["odd"]["wait"].iloc[2] == pd.Timedelta(days=2.5)
    assert [list(item) for item in VALUES["compact"]] == [
        [5, 4, 3, 2, 1],
        [1, 2, 3],
        [1, 2],
        ["1", "2", "3"],
        [2**31, 2**31 + 1],
    ]
    assert plain(VALUES["spelt"]) == [
        *["0.3", "0.333333333333333", "1e+15", "123456.7", "1e-05", "1e-04", "0"],
        *[None, "NaN", "-Inf"],
    ]


@pytest.mark.parametrize(
    "name", ["bzip2.rds", "xz.rds", "version2.rds", "little_endian.rds", "workspace.RData"]
)
def test_every_form_of_file_gives_the_same(name):
    found = (ps.read_rds if name.endswith(".rds") else ps.read_rdata)(FILES / name)
    assert serialize(found) == serialize({key: VALUES[key] for key in found})
    assert list(found) == ["corpus", "tokens", "dfm", "compact"]


def test_strings_with_no_mark_need_their_encoding():
    with pytest.raises(ValueError, match=r'unmarked\.rds.*encoding="cp1252"'):
        ps.read_rds(FILES / "unmarked.rds")
    assert ps.read_rds(FILES / "unmarked.rds", encoding="cp1252") == "K\xf6"


def test_a_file_from_windows_names_its_own_encoding():
    version2 = gzip.decompress((FILES / "unmarked.rds").read_bytes())
    version3 = b"X\n\0\0\0\3" + version2[6:14] + b"\0\0\0\6CP1252" + version2[14:]
    assert unserialize(version3) == "K\xf6"


def test_unknown_attributes_outlast_changes_that_leave_them_true():
    noted = encode(ps.tokens_tolower(VALUES["noted"][:2]))
    assert noted.classes == ["mine", "tokens"]
    assert decode(noted.attributes["note"]) == {"by": "me"}
    assert "note" not in encode(ps.dfm(VALUES["noted"])).attributes
    label = encode(VALUES["odd"][["label"]].iloc[:2]).fields()["label"]
    assert (label.texts("label"), label.value.tolist()) == (["Vote"], [1, 2])
    assert encode(VALUES["tibble"].iloc[1:]).classes == ["tbl_df", "tbl", "data.frame"]
    assert "groups" not in encode(VALUES["grouped"].iloc[::-1]).attributes


def test_what_described_other_values_is_dropped():
    column = encode(VALUES["odd"].assign(label=[0.25, 0.5, 0.75])).fields()["label"]
    assert list(column.attributes) == ["label"]
    assert encode(VALUES["distances"]).classes == ["dist"]
    assert encode(VALUES["distances"][:2]).attributes == {}


def test_small_changes_keep_shape_names_and_units():
    values = copy.deepcopy(VALUES)
    values["cube"][0, 0, 0] = 0
    assert "dimnames" in encode(values["cube"]).attributes
    values["partly_named"][1] = 5
    assert encode(values["partly_named"]).texts("names") == values["partly_named"].names
    rows = encode(values["odd"].iloc[[0, 2]]).fields()
    assert (rows["wait"].texts("units"), rows["wait"].value.tolist()) == (["days"], [1, 2.5])
    assert rows["scaled"].value.tolist() == [-1, 1]
    assert (values["counted"] * 10).to_dict() == {"a": 20, "b": 10}


def test_a_change_is_never_undone_by_what_was_read():
    values = copy.deepcopy(VALUES)
    values["odd"].loc[3, "days"] = dt.date(2000, 1, 1)
    values["matrix"][0, 0] = 9
    values["labelled"].iloc[0, 0] = "z"
    values["partly_named"].append(4)
    values["series"].iloc[0] = 7
    values["no_rows"] = values["no_rows"].drop(columns="n")
    again = unserialize(serialize(values))
    assert again["odd"].loc[3, "days"] == dt.date(2000, 1, 1)
    assert (again["matrix"][0, 0], again["labelled"].iloc[0, 0]) == (9, "z")
    assert (again["partly_named"], again["series"][0]) == ([1, 2, 3, 4], 7)
    assert "n" not in again["no_rows"]


def test_a_table_from_r_is_an_ordinary_table(tmp_path):
    VALUES["tibble"].to_parquet(tmp_path / "table.parquet")
    again = pd.read_parquet(tmp_path / "table.parquet")
    assert unserialize(serialize(again)).equals(VALUES["tibble"])


@pytest.mark.filterwarnings("ignore::UserWarning")
def test_the_rdata_package_reads_the_same_dfm():
    slots = rdata.read_rds(FILES / "xz.rds")["dfm"]
    ours = VALUES["dfm"].matrix.tocsc()
    assert np.array_equal([slots.i, slots.x], [ours.indices, ours.data])


def test_no_fixture_names_a_user_or_a_folder():
    for name in ("values.rds", "models.rds"):
        data = gzip.decompress((FILES / name).read_bytes())
        assert data.count(b"directory") == data.count(b"somewhere") > 0
        assert data.count(b"someone") == data.count(b"somewhere")


def test_metadata_with_a_repeated_name_keeps_the_first_value():
    notes = encode({"url": "a", "title": "b", "other": "c"})
    notes = notes.with_attributes({"names": encode(["url", "title", "url"])})
    assert description.to_notes(notes) == {"url": "a", "title": "b"}
