"""The form of a model's result does not count, and its numbers do."""

from dataclasses import replace

import pandas as pd
import pytest
from scipy import sparse

import polisemi as ps
from polisemi.r.format.nodes import Node, Type
from polisemi.r.mapping.values import RObject
from polisemi.r.scripts.judging import first_difference

CALL = RObject(Node(Type.SYMBOL, "f"))
TABLE = pd.DataFrame({"x": [1.0, 0], "y": [0.0, 2]}, ["a", "b"])


@pytest.mark.parametrize(
    ("theirs", "ours", "other"),
    [
        ({"call": CALL, "n": 1}, {"call": "f(x)", "n": 1}, {"call": "f(x)", "n": 2}),
        (sparse.csc_array(TABLE), TABLE, TABLE + 1e-6),
        (TABLE[["x"]], TABLE["x"], TABLE["y"]),
        (
            ["a", "b"],
            pd.Series(["a", "b"], dtype="category"),
            pd.Series(["b", "a"], dtype="category"),
        ),
        (pd.Series([-1, 3e-18, 1]), pd.Series([-1, -2e-17, 1]), pd.Series([-1, 1e-12, 1])),
        (pd.Series([1, 3e-18]), pd.Series([1, 3e-18]), pd.Series([1, 2e-17])),
    ],
)
def test_only_the_form_may_differ(theirs, ours, other):
    assert not first_difference("predict", theirs, ours)
    assert first_difference("predict", theirs, other)


def test_an_lsa_of_rs_has_only_the_cells_of_its_dfm():
    x = ps.dfm(ps.tokens(["tax tax war", "war aid", "aid tax aid"]))
    ours = ps.textmodel_lsa(x, 2)
    assert ps.compare(replace(ours, data=ps.as_dfm(ps.as_matrix(x))), ours)
    assert not ps.compare(replace(ours, data=x * 2), ours)
