import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

import polisemi as ps


@pytest.mark.parametrize(
    "formula", ["party * year", "factor(year)", "party + center(year) + I(center(year) ** 2)"]
)
def test_coefficients_and_predicted_shares_equal_those_of_statsmodels(units, formula):
    from statsmodels.formula.api import ols

    fit = ols(
        f"y ~ {formula.replace('factor', 'C')}", units.assign(y=(units.topic == "war") * 1.0)
    ).fit()
    found = ps.topic_effects(units, f"~ {formula}")
    own = found.coefficients.query("topic == 'war'").set_index("term").estimate
    assert_allclose(np.sort(own), np.sort(fit.params), rtol=1e-6, atol=1e-12)
    rows = found.predicted.query("topic == 'war'")
    means = [fit.predict(units.assign(**{r.variable: r.value})).mean() for r in rows.itertuples()]
    assert_allclose(rows.share, means, atol=1e-8)


def test_errors_equal_those_of_sandwich():
    """R: sqrt(diag(vcovCL(lm(y ~ party + year + place), cluster = g, type = "HC2"))), in 3.1.3."""
    i = np.arange(60)
    g = np.sqrt(i * 1.5).astype(int)
    units = pd.DataFrame({"g": g, "party": g % 3, "year": 1990 + g**2 % 11, "place": i % 4})
    units["topic"] = np.where((i**2 + g) % 7 < 2, "y", None)
    found = ps.topic_effects(units, "~ factor(party) + year + place", cluster="g").coefficients
    assert_allclose(found.se, [42.4287631, 0.224249069, 0.179886693, 0.0212147396, 0.0414572573])


@pytest.mark.parametrize("weight", ["unit", "word", "document"])
def test_predicted_shares_of_groups_are_their_shares(units, weight):
    shares = ps.topic_shares(units, "party", weight=weight).sort_values(["topic", "party"])
    predicted = ps.topic_effects(units, "~ party", weight=weight).predicted
    assert_allclose(*(t[["share", "low", "high"]] for t in (predicted, shares)))


def test_coding_every_unit_gives_the_regression_of_the_codes(units, coded):
    true = units[["doc_id", "party"]].assign(topic=units.truth.where(units.truth != "none"))
    found, expected = (
        e.coefficients.astype({"topic": str}).set_index(["topic", "term"]).sort_index().iloc[:, :-1]
        for e in (
            ps.topic_effects(units, "~ party", coded=coded(1500)),
            ps.topic_effects(true, "~ party"),
        )
    )
    assert_allclose(found, expected, atol=1e-9)


def test_few_codes_make_an_effect_less_sure(units, coded):
    few, many = (ps.topic_effects(units, "~ year", coded=coded(n)) for n in (60, 1000))
    assert (few.coefficients.eval("high - low") > 2 * many.coefficients.eval("high - low")).all()


def test_what_rests_on_one_cluster_gets_no_interval(units):
    found = ps.topic_effects(units, "~ year + I(doc_id == 'd20')").coefficients
    assert found.low.isna().tolist() == [False, False, True] * 3
    assert "one cluster" in found.note[2]
    assert ps.topic_effects(units.assign(doc_id="a"), "~ 1").predicted.low.isna().all()


def test_a_topic_that_never_occurs_gets_no_p_value(units):
    found = ps.topic_effects(units.assign(topic=units.topic.where(units.topic != "war")), "~ year")
    assert found.coefficients.p.isna().tolist() == [False, False, True, True, False, False]


def test_formulas_may_be_written_as_in_r(units):
    units["party.name"], units["first day"] = units.party, pd.to_datetime(units.year.astype(str))
    pairs = {
        "~ I(year^2) + party.name": "~ I(year ** 2) + party",
        "~ log(`first day`)": "~ log(year)",
        "~ C(party, Treatment('left')) + C(year)": "relevel(party, 'left') + factor(year)",
        "~ relevel(as.factor(year), ref = '1995')": "relevel(factor(year), 1995)",
        "~ poly(year, 2, raw = TRUE)": "~ year + I(year^2)",
    }
    for pair in pairs.items():
        assert_allclose(*(ps.topic_effects(units, f).coefficients.estimate for f in pair))


@pytest.mark.parametrize("layout", ["%Y-%m-%d", "%d %B %Y"])
def test_dates_that_were_saved_as_text_still_count_in_years(units, layout):
    units["day"] = pd.to_datetime(units.year.astype(str)).dt.strftime(layout)
    assert_allclose(*(ps.topic_effects(units, f).coefficients.estimate for f in ("day", "year")))
    assert ps.topic_effects(units, "factor(day)").predicted.value[0] == units.day[0]


def test_periods_count_in_years(units):
    units["period"] = pd.PeriodIndex(units.year.astype(str), freq="Y")
    assert_allclose(*(ps.topic_effects(units, f).coefficients.estimate for f in ("period", "year")))


def test_a_name_with_a_space_needs_backticks(units):
    with pytest.raises(ValueError, match="as `party name`"):
        ps.topic_effects(units.assign(**{"party name": units.party}), "~ year + party name")


def test_units_that_lack_a_value_are_left_out(units):
    gaps = units.assign(year=units.year.astype("Int64").where(units.year > 1992))
    with pytest.warns(ps.PolisemiWarning, match='"year" is missing for'):
        found = ps.topic_effects(gaps, "~ year")
    assert found == ps.topic_effects(units[units.year > 1992], "~ year")


@pytest.mark.parametrize(
    ("formula", "message"),
    [
        ("~ I(print(year))", r"print\(\) is not one of"),
        ("~ np.save('saved', year)", r"np.save\(\) is not one of"),
        ("~ I(year.values)", "no docvar"),
        ("~ I([y for y in year])", "cannot read"),
        ("~ I(year + 9**9**9)", "not finite"),
        ("""~ relevel(party, "d'Ivoire")""", "no unit has"),
        ("~ I(np)", "no docvar"),
        ("~ yaer", 'did you mean "year"'),
        ("tax ~ year", 'write the formula as "~year"'),
        ("~ year +", "cannot read"),
        ("~ year | party", "cannot read"),
        ("~ party + doc_id", "cannot be told apart"),
        ("~ log(year - 1990)", "not finite"),
        ("~ log(party)", "needs numbers"),
        ("~ text", "1,500 levels"),
    ],
)
def test_a_formula_is_arithmetic_on_docvars_and_nothing_else(units, formula, message):
    with pytest.raises(ValueError, match=message):
        ps.topic_effects(units.assign(text_input=units.text), formula)
