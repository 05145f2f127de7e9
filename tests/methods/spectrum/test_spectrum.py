"""Spectra against the paper's formulas worked by brute force, and against planted truths."""

import math
from collections import Counter

import networkx as nx
import numpy as np
import pandas as pd
import pyarrow as pa
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import optimize, stats
from scipy.spatial import distance

import polisemi as ps

THEMES = {"peace": ["talks", "truce"], "conflict": "war"}
PERIODS = {"late": (1992, 2018), "early": (1970, 1991), "all": (None, None)}
FRAME = pd.DataFrame(
    [
        *[("US", 1991, topic) for topic in ("talks", "war", "war", "trade")],
        *[("US", 1992, topic) for topic in ("truce", "war", "war")],
        *[("NA", 1970, "war"), ("NA", 2018, "talks"), ("PS", 2000, "talks")],
        *[("CH", 2000, "trade"), ("CH", 1980, None)],
    ],
    columns=["country", "year", "topic"],
)
RESULT = ps.spectrum(FRAME, themes=THEMES, period=PERIODS)


def statements(counts, name="country"):
    rows, themes = (np.repeat(i.ravel(), np.ravel(counts)) for i in np.indices(np.shape(counts)))
    return pd.DataFrame({"country": "A", "topic": themes} | {name: rows})


@settings(max_examples=25)
@given(
    st.lists(
        st.tuples(
            st.sampled_from(["US", "NA", "PS", "CH", "IL"]),
            st.integers(1990, 1993),
            st.sampled_from(["talks", "truce", "war", "trade"]),
        )
    )
)
def test_the_three_formulas(more):
    frame = pd.DataFrame([*FRAME.to_numpy().tolist(), *more], columns=FRAME.columns)
    result = ps.spectrum(frame=frame, actor="country", topic="topic", themes=THEMES, period=PERIODS)
    theme_of = {"talks": "peace", "truce": "peace", "war": "conflict"}
    for period, (first, last) in PERIODS.items():
        said = [
            (actor, theme_of[topic])
            for actor, year, topic in frame.to_numpy()
            if topic in theme_of and (first or 0) <= year <= (last or 9999)
        ]
        totals = Counter(actor for actor, _ in said)
        shares = {a: [said.count((a, t)) / n for t in THEMES] for a, n in sorted(totals.items())}
        average = np.mean(list(shares.values()), axis=0)
        overall = [sum(theme == t for _, theme in said) / len(said) for t in THEMES]
        assert result.positions.loc[period].T.to_dict("list") == shares
        assert result.average_actor[period].tolist() == pytest.approx(average)
        assert result.overall[period].tolist() == pytest.approx(overall)
        for actor, point in shares.items():
            gaps = [math.dist(point, average), math.dist(point, overall)]
            assert result.distances().loc[period, actor].tolist() == pytest.approx(gaps)
            angles = result.distances(method="cosine").loc[(period, actor), "overall"]
            assert angles == pytest.approx(distance.cosine(point, overall), abs=1e-12)
            assert len(result.statements(actor, period=period)) == totals[actor]
        cosines = 1 - distance.cdist(*[list(shares.values())] * 2, "cosine")
        assert result.proximity(period).to_numpy() == pytest.approx(cosines)


def test_without_periods():
    result = ps.spectrum(FRAME, themes=THEMES)
    assert result.positions.index.tolist() == ["NA", "PS", "US"]  # CH is on no theme
    assert result.average_actor["peace"] == pytest.approx((1 / 2 + 1 + 1 / 3) / 3)
    assert result.overall.to_dict() == {"peace": 4 / 9, "conflict": 5 / 9}
    assert result.positions.equals(RESULT.during("all").positions)
    assert list(ps.spectrum(FRAME).themes) == ["talks", "trade", "truce", "war"]


def test_absent_actors_have_no_proximity_and_no_shift():
    assert RESULT.periods == ["late", "early", "all"]
    assert RESULT.proximity().loc["early"]["PS"].isna().all()
    assert RESULT.proximity("early", actors=["US", "PS", "NA"]).index.tolist() == ["US", "NA"]
    assert RESULT.shifts("early", "late").index.tolist() == ["NA", "US"]


def test_an_actor_that_stands_still_shifts_against_the_others():
    moved = RESULT.shifts("early", "late").loc["US"].xs("peace", level="theme")
    assert moved.to_dict() == pytest.approx(
        {"absolute": 0, "average_actor": 1 / 6 - 7 / 9, "overall": 1 / 4 - 3 / 5}
    )
    assert RESULT.shifts().loc["late"].loc["early"].equals(RESULT.shifts("late", "early"))


def test_statements_come_once_with_their_columns():
    found = RESULT.statements("US", "peace")
    assert found.index.tolist() == [0, 4]
    assert found.theme.tolist() == ["peace", "peace"]
    assert RESULT.statements("PS", period="early").empty


@pytest.mark.parametrize(
    ("years", "period"),
    [
        (FRAME.year, {"early": range(1970, 1992), "late": "year > 1991"}),
        (FRAME.year, {"early": "1970-1991", "late": "1992-"}),
        (FRAME.year, {"early": np.arange(1970, 1992), "late": list(range(1992, 2019))}),
        (FRAME.year, {"early": FRAME.year[::-1] < 1992, "late": [1992, 2018]}),
        (FRAME.year.astype(str), {"early": (1970, 1991), "late": (1992, None)}),
        (FRAME.year.astype("category"), {"early": (1970, 1991), "late": (1992, None)}),
        (
            FRAME.year.map("{}-12-31T23:00-05:00".format),
            {"early": (1970, 1991), "late": (1992, 2018)},
        ),
        (
            pd.to_datetime(FRAME.year.map("{}-12-31 23:00".format)).dt.tz_localize("US/Eastern"),
            {"early": (None, "1991-12-31"), "late": ("1992-01", None)},
        ),
        (np.where(FRAME.year < 1992, "early", "late"), "year"),
    ],
)
def test_ways_to_give_periods(years, period):
    result = ps.spectrum(FRAME.assign(year=years), themes=THEMES, period=period)
    assert result.counts.T.to_dict() == RESULT.counts.drop("all").T.to_dict()


def test_a_year_is_a_period_and_spans_name_themselves():
    assert ps.spectrum(FRAME, themes=THEMES, period={"p": 1991}).counts.values.tolist() == [[1, 2]]
    result = ps.spectrum(FRAME, themes=THEMES, period=[(1970, 1991), (1992, None)])
    assert result.periods == ["1970-1991", "1992-"]
    assert result.during("1992-") == RESULT.during("late")


def test_a_span_may_be_of_months_that_are_typed_as_numbers():
    months = FRAME.assign(year=[201011 if year <= 1991 else 201101 for year in FRAME["year"]])
    result = ps.spectrum(months, themes=THEMES, period={"late": (201012, 201101)})
    assert result.counts.loc["late"].equals(RESULT.counts.loc["late"])


def test_worded_periods_go_by_their_time():
    frame = FRAME.assign(era=np.where(FRAME.year < 1992, "pre", "post"))
    result = ps.spectrum(frame, themes=THEMES, period="era")
    assert result.periods == ["pre", "post"]
    assert result.shifts().loc["pre"].loc["post"].equals(RESULT.shifts("early", "late"))
    assert ps.spectrum(frame.assign(year="?"), period="era").periods == ["post", "pre"]
    assert ps.spectrum(frame.dropna(), period="country").periods == ["CH", "NA", "PS", "US"]


@pytest.mark.parametrize(
    ("period", "pairs"),
    [
        ({"all": (None, None), "a": (1970, 1991), "b": (1992, 2018)}, [("a", "b")]),
        ({"a": (1970, 1992), "all": (None, None), "b": (1991, 2018)}, [("a", "b")]),
        ({"a": (1970, 1991), "all": (None, None)}, [("a", "all")]),
    ],
)
def test_shifts_pass_over_a_period_that_holds_another(period, pairs):
    shifts = ps.spectrum(FRAME, themes=THEMES, period=period).shifts()
    assert shifts.index.droplevel("actor").unique().tolist() == pairs


def test_a_table_of_arrow():
    assert ps.spectrum(pa.table(FRAME), themes=THEMES, period=PERIODS) == RESULT


def test_any_columns_are_scopes():
    result = ps.spectrum(FRAME, ["country", "year"], themes=THEMES, subset="country == 'US'")
    assert result.counts.T.to_dict("list") == {"US / 1991": [1, 2], "US / 1992": [1, 2]}


def test_bins_as_periods_and_actors_of_mixed_kinds():
    frame = FRAME.assign(era=pd.cut(FRAME.year, [1969, 1991, 2018]), country=[1, "a"] * 6)
    result = ps.spectrum(frame, themes=THEMES, period="era")
    assert result.periods == ["(1969, 1991]", "(1991, 2018]"]
    assert result.proximity().columns.tolist() == ["1", "a"]


def test_names_that_look_alike_are_one():
    actors = ["Côte d'Ivoire", "Co\u0302te d’Ivoire ", "Côte\xa0d'Ivoire"]
    frame = pd.DataFrame({"country": actors, "topic": ["no war", "no\xa0war", "war"]})
    result = ps.spectrum(frame, themes=["no war", "war"])
    assert result.counts.to_numpy().tolist() == [[2, 1]]
    assert len(result.statements(actors[0])) == 3


def test_numbers_as_subtopics_match_however_they_are_spelt():
    frame = pd.DataFrame({"country": [7, 7, 8, 8], "topic": [1, 2, 1, None]}, index=[5] * 4)
    result = ps.spectrum(frame, themes={"a": "1", "b": 2})
    assert result.counts.T.to_dict("list") == {7: [1, 1], 8: [1, 0]}


@pytest.mark.parametrize("missing", [None, "", " "])
def test_statements_without_an_actor_are_left_out(missing):
    frame = FRAME.replace({"country": {"NA": missing}})
    with pytest.warns(ps.PolisemiWarning, match='2 statements whose "country".*Namibia'):
        assert ps.spectrum(frame, themes=THEMES).counts.index.tolist() == ["PS", "US"]


def test_later_changes_to_the_table_do_not_reach_the_result():
    frame = FRAME.copy()
    result = ps.spectrum(frame, themes=THEMES, period=PERIODS)
    frame.loc[0, "year"] = 0
    table = result.counts
    table.iloc[0, 0] = 99
    assert result == RESULT
    assert result.counts.equals(RESULT.counts)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"actor": "contry"}, 'actor="contry" names no column: did you mean "country"'),
        ({"topic": "label"}, 'topic="label" names no column'),
        ({"period": "era"}, 'period="era" names no column'),
        ({"time": "date"}, 'time="date" names no column'),
        ({"themes": {"a": "talk", "b": "war"}}, 'no subtopic "talk": did you mean "talks"'),
        ({"themes": {"a": ["talks", "war"], "b": "war"}}, '"war" is in two themes, "a" and "b"'),
        ({"themes": {"a": [], "b": "war"}}, 'theme "a" has no subtopics'),
        ({"themes": {"a": "war"}}, "at least two themes"),
        ({"themes": {1: "war", "1": "talks"}}, 'two themes are named "1"'),
        ({"period": {"": (1970, 1991)}}, "a period has an empty name"),
        ({"period": {"gap": (1975, 1985)}}, 'in the period "gap"'),
        ({"period": "year"}, 'in the period "1980"'),
        ({"period": {"p": (1991, 1970)}}, 'period "p" ends before it starts'),
        ({"period": {"p": [1, 3, 5]}}, r'period "p" must be \(first, last\)'),
        ({"period": {"p": "yaer > 1"}}, 'cannot evaluate period "p".*yaer'),
        ({"period": {"p": (1, 2)}, "time": "country"}, 'must hold numbers.*"CH"'),
        ({"period": (1970, 1991)}, "period must be the name of a column, or a dict"),
        ({"subset": "year"}, "subset must give True or False"),
        ({"subset": "year < 0"}, "no statement in the subset"),
    ],
)
def test_bad_input_is_named(options, message):
    with pytest.raises((TypeError, ValueError), match=message):
        ps.spectrum(FRAME, **{"themes": THEMES} | options)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: RESULT.statements("CH"), 'no actor "CH"'),
        (lambda: RESULT.proximity("erly"), 'did you mean "early"'),
        (lambda: RESULT.shifts("early"), "both start and end"),
        (lambda: RESULT.during("all").shifts(), "at least two periods"),
        (lambda: ps.spectrum(statements(np.ones((1, 1001), int))), '"topic" has 1,001 values'),
        (lambda: RESULT.intervals(95), "such as 0.95"),
        (lambda: ps.spectrum_network(RESULT), "choose a period"),
        (lambda: ps.spectrum(statements(np.ones((10_001, 2), int))).proximity(), "some actors"),
        (lambda: ps.spectrum_network(ps.spectrum(statements(np.ones((1001, 2), int)))), "1,001"),
    ],
)
def test_bad_questions_are_named(call, message):
    with pytest.raises(ValueError, match=message):
        call()


@pytest.mark.parametrize("result", [RESULT, ps.spectrum(FRAME, subset="year == 1970")])
def test_saving(result, tmp_path):
    ps.write_rds(result, tmp_path / "x.rds")
    loaded = ps.read_rds(tmp_path / "x.rds")
    assert loaded == result
    assert loaded.intervals().equals(result.intervals())


def test_the_prior_of_many_actors_is_the_most_likely_one():
    rng = np.random.default_rng(1)
    counts = rng.multinomial(rng.geometric(0.05, 3000), rng.dirichlet([1, 2, 4], 3000))
    best = optimize.minimize(
        lambda a: -stats.dirichlet_multinomial.logpmf(counts, np.exp(a), counts.sum(1)).mean(),
        np.zeros(3),
    )
    result = ps.spectrum(statements(counts))
    assert result.prior.tolist() == pytest.approx(np.exp(best.x), rel=0.01)
    padded = counts + result.prior.to_numpy()
    assert result.shrunken.to_numpy() == pytest.approx(padded / padded.sum(axis=1, keepdims=True))


@pytest.mark.parametrize(("actors", "repeats"), [(300, 8), (12, 100)])
def test_shrunken_positions_are_nearer_the_truth_and_intervals_cover_it(actors, repeats):
    rng, trials = np.random.default_rng(2), []
    for _ in range(repeats):
        truth = rng.dirichlet([2, 3, 1], actors)
        frame = statements(rng.multinomial(rng.geometric(0.2, actors), truth))
        frame["topic"] = pd.Categorical(frame.topic, range(3))
        trials.append(ps.spectrum(frame).intervals(0.9).assign(truth=truth.ravel()))
    table = pd.concat(trials)
    raw, shrunken = ((table[name] - table.truth).pow(2).mean() for name in ("position", "shrunken"))
    assert shrunken < 0.5 * raw
    assert table.truth.between(table.lower, table.upper).mean() == pytest.approx(0.9, abs=0.03)


@pytest.mark.parametrize(
    "counts", [[[1, 1]], [[5, 5]] * 50, [[900, 0], [0, 900]], np.eye(3, dtype=int)]
)
def test_intervals_have_width_where_the_likelihood_has_no_peak(counts):
    table = ps.spectrum(statements(counts)).intervals()
    assert ((table.lower >= 0) & (table.lower < table.upper) & (table.upper <= 1)).all()


@pytest.mark.parametrize(
    ("means", "expected"),
    [
        ([0.4] * 40, []),
        ([0.3] * 15 + [0.7] * 25, [15]),
        ([0.3] * 15 + [0.7] * 8 + [0.3] * 17, [15, 23]),
    ],
)
def test_turning_points_stand_out_from_yearly_noise(means, expected):
    rng = np.random.default_rng(3)
    first = rng.binomial(2000, rng.normal(means, 0.05))
    result = ps.spectrum(statements(np.column_stack([first, 2000 - first]), "year"))
    assert result.trend()["0"].tolist() == pytest.approx(first / 2000)
    assert result.turning_points().index.tolist() == expected
    changes = np.diff([part.mean() / 2000 for part in np.split(first, expected)])
    assert result.turning_points()["0"].tolist() == pytest.approx(changes)


@pytest.mark.parametrize("sizes", [(20, 20), (50, 8), (15, 10, 5)])
def test_communities_are_the_planted_blocs(sizes):
    blocs = np.repeat(range(len(sizes)), sizes)
    counts = np.random.default_rng(4).multinomial(60, 0.1 + 0.7 * np.eye(3)[blocs])
    graph = ps.spectrum_network(ps.spectrum(statements(counts)))
    found = [graph.nodes[actor]["community"] for actor in range(len(blocs))]
    assert len(set(zip(blocs, found, strict=True))) == len(set(found)) == len(sizes)


def test_a_network_averages_the_topics_that_two_actors_share():
    one = ps.spectrum(statements([[4, 0], [2, 2], [0, 4]]))
    two = ps.spectrum(statements([[0, 1], [1, 0]]))
    graph = ps.spectrum_network({"one": one, "two": two}, min_proximity=0.1)
    cosine = math.sqrt(0.5)
    weights = {
        tuple(sorted(pair)): w for pair, w in nx.get_edge_attributes(graph, "weight").items()
    }
    assert weights == pytest.approx({(0, 1): cosine / 2, (1, 2): cosine})
    assert list(graph) == [1, 2, 0]
    assert graph.nodes[1]["centrality"] == pytest.approx(0.75 * cosine)
    assert set(ps.spectrum_network([one, two], min_statements=5)) == {0, 1}
    assert "community" in "".join(nx.generate_graphml(graph))


def test_actors_that_all_agree_are_one_community():
    graph = ps.spectrum_network(ps.spectrum(statements([[1, 2], [2, 4], [3, 6], [7, 14]])))
    assert set(nx.get_node_attributes(graph, "community").values()) == {1}
