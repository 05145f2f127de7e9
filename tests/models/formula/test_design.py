from pathlib import Path

import numpy as np
import pytest

import polisemi as ps
from polisemi.models.formula.design import Design
from polisemi.models.formula.language import deparse, parse

FROM_R = ps.read_rds(Path(__file__).with_name("designs.rds"))
DATA = FROM_R["data"]


@pytest.mark.parametrize("formula", FROM_R["designs"])
def test_the_matrix_and_its_names_are_those_of_r(formula):
    design, expected = Design(formula, DATA), FROM_R["designs"][formula]
    assert design.names == expected["own"].columns.tolist()
    np.testing.assert_allclose(design.matrix, expected["own"], rtol=1e-9, atol=1e-12)
    np.testing.assert_allclose(design.of(FROM_R["new"]), expected["new"], rtol=1e-9, atol=1e-12)
    assert parse(deparse(parse(formula))) == parse(formula)


@pytest.mark.parametrize(
    ("formula", "message"),
    [
        ("~ system('ls')", r"system\(\) is not one of"),
        ("~ __import__('os').getcwd()", "cannot read"),
        ("~ meta$party", "write party for meta"),
        ("~ first name", "as `first name`"),
        ("~ s(party)", r"s\(party\): it needs numbers"),
        ("~ s(x, dof = 3)", "dof"),
        ("~ s(x, 1e9)", "df must be"),
        ("~ log()", r"cannot compute log\(\)"),
        ("~ poly(n, 7)", "degree must be"),
        ("~ log(n)", r'"log\(n\)" is not finite'),
        ("~ I(1)", "a value for each document"),
        ("~ x + 2", "2 is no term"),
        ("~ factor(x > 0)", "have the same"),
        ("~ " + "(" * 500 + "x" + ")" * 500, "at most 200"),
        ("~ factor(x):factor(n):rank:factor(tied)", "the limit is 5,000"),
    ],
    ids=range(15),
)
def test_a_bad_formula_is_explained(formula, message):
    with pytest.raises(ValueError, match=message):
        Design(formula, DATA)


def test_missing_values_collinear_columns_and_new_levels_are_named():
    with pytest.raises(ValueError, match='"x" is missing for 3 documents'):
        Design("~ x", DATA.assign(x=DATA.x.where(DATA.n > 0)))
    with pytest.raises(ValueError, match=r'^"I\(2 \* x\)" cannot be told apart'):
        Design("~ x + I(2 * x) + n", DATA).check_rank()
    with pytest.raises(ValueError, match='party had no level "lefty": did you mean "left"'):
        Design("~ party", DATA).of(DATA.assign(party="lefty"))
    with pytest.raises(ValueError, match='"x" must be numbers'):
        Design("~ x", DATA).of(DATA.assign(x="a"))
