"""Concepts, covers and stability equal brute force, and the published counts."""

import math
import pickle
from fractions import Fraction
from itertools import combinations, product

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import polisemi as ps
from polisemi.methods.lattice import concepts, members, order, search, stability


def random_table(seed, count, width, density):
    cells = np.random.default_rng(seed).random((count, width)) < density
    return pd.DataFrame(cells, [f"g{i}" for i in range(count)], [f"m{j}" for j in range(width)])


def tables(most_objects, most_attributes):
    sizes = st.integers(0, most_objects), st.integers(0, most_attributes)
    return st.builds(random_table, st.integers(0, 10**6), *sizes, st.sampled_from([0.2, 0.5, 0.8]))


def by_subsets(table):
    """The paper's formula as it stands: the stability of each (extent, intent)."""
    rows = {name: frozenset(table.columns[row]) for name, row in table.iterrows()}
    counts = {}
    for size in range(len(rows) + 1):
        for subset in combinations(rows.values(), size):
            intent = frozenset(table.columns).intersection(*subset)
            counts[intent] = counts.get(intent, 0) + 1
    extents = {b: frozenset(g for g in rows if b <= rows[g]) for b in counts}
    return {(extents[b], b): Fraction(counts[b], 2 ** len(extents[b])) for b in counts}


def by_integers(table):
    """The same for large extents: every subset of an extent belongs to one concept within it."""
    extents = {frozenset(table.index)}
    for _, column in table.items():
        extents |= {extent & frozenset(table.index[column]) for extent in extents}
    counts = {}
    for extent in sorted(extents, key=len):
        counts[extent] = 2 ** len(extent) - sum(n for other, n in counts.items() if other < extent)
    return {extent: Fraction(n, 2 ** len(extent)) for extent, n in counts.items()}


def logarithm(value):
    rest = 1 - value
    return math.log2(rest.denominator) - math.log2(rest.numerator) if rest else math.inf


def found(lattice):
    table = lattice.concepts
    assert table["support"].tolist() == sorted(map(len, table["extent"]), reverse=True)
    pairs = zip(map(frozenset, table["extent"]), map(frozenset, table["intent"]), strict=True)
    result = dict(zip(pairs, table["stability"], strict=True))
    assert len(result) == len(lattice)
    return result


def assert_covers(lattice):
    extents = list(map(frozenset, lattice.concepts["extent"]))
    pairs = product(range(len(extents)), repeat=2)
    graph = nx.DiGraph([(i, j) for i, j in pairs if extents[j] < extents[i]])
    assert list(map(tuple, lattice.covers.to_numpy())) == sorted(
        nx.transitive_reduction(graph).edges
    )


@given(tables(9, 8), st.integers(0, 4))
def test_lattice_equals_brute_force(table, min_support):
    lattice = ps.concept_lattice(table, min_support)
    expected = {pair: s for pair, s in by_subsets(table).items() if len(pair[0]) >= min_support}
    assert found(lattice) == expected
    assert_covers(lattice)


@settings(max_examples=25)
@given(tables(400, 7), st.sampled_from([0, 20]))
def test_stability_of_large_extents_equals_integer_arithmetic(table, min_support):
    expected = by_integers(table)
    lattice = ps.concept_lattice(table, min_support)
    assert len(lattice) == sum(len(extent) >= min_support for extent in expected)
    for row in lattice.concepts.itertuples():
        exact = expected[frozenset(row.extent)]
        assert row.stability == pytest.approx(float(exact), rel=1e-13)
        assert row.log_stability == pytest.approx(logarithm(exact), rel=1e-12)
    assert_covers(lattice)


def test_extents_of_thousands_are_told_apart():
    table = pd.DataFrame([[1, 0]] * 3000 + [[0, 1]] * 3000 + [[1, 1]] * 2000 + [[0, 0]] * 1500)
    lattice = ps.concept_lattice(table)
    assert lattice.concepts["stability"].tolist() == [1, 1, 1, 1]
    assert lattice.concepts["log_stability"].tolist() == [4499, 3000, 3000, math.inf]
    assert ps.lattice_prune(lattice, 2).concepts["support"].tolist() == [9500, 2000]
    assert len(ps.lattice_prune(lattice, min_stability=1)) == 1


def test_tiny_stability_does_not_cancel():
    top = ps.concept_lattice(pd.DataFrame(~np.eye(100, dtype=bool)), 99).concepts.iloc[0]
    assert top["stability"] == 2.0**-100
    assert top["log_stability"] == pytest.approx(2.0**-100 / math.log(2), rel=1e-12, abs=0)


@given(tables(9, 8), st.none() | st.integers(1, 20), st.sampled_from([0, 0.3, 0.5, 0.75, 1]))
def test_pruning_keeps_the_most_stable_in_their_order(table, n, least):
    pruned = ps.lattice_prune(ps.concept_lattice(table), n, min_stability=least)
    exact = by_subsets(table)
    ranked = sorted(((s, len(a)) for (a, _), s in exact.items() if s >= least), reverse=True)
    assert sorted(((exact[c], len(c[0])) for c in found(pruned)), reverse=True) == ranked[:n]
    assert_covers(pruned)
    again = ps.lattice_prune(pruned, 3)
    assert again == ps.lattice_prune(ps.concept_lattice(table), len(again), min_stability=least)


def test_work_in_small_pieces_gives_the_same(monkeypatch):
    table = random_table(1, 60, 14, 0.6)
    whole = ps.concept_lattice(table)
    expected = whole.concepts, whole.covers
    monkeypatch.setattr(members, "_ITEMS_AT_ONCE", 50)
    for module in (search, order, stability):
        monkeypatch.setattr(module, "STEPS_AT_ONCE", 1)
    pieces = ps.concept_lattice(table)
    assert pieces.concepts.equals(expected[0])
    assert pieces.covers.equals(expected[1])


def test_a_boolean_lattice_has_the_known_size():
    lattice = ps.concept_lattice(pd.DataFrame(~np.eye(14, dtype=bool)))
    assert (len(lattice), len(lattice.covers)) == (2**14, 14 * 2**13)
    assert (lattice.concepts["stability"] == 0.5 ** lattice.concepts["support"]).all()


@pytest.mark.parametrize(
    ("rows", "width", "expected"),
    [
        ([], 0, [((), ())]),
        ([], 2, [((), ("0", "1"))]),
        ([[], []], 0, [(("0", "1"), ())]),
        ([[0, 0]], 2, [(("0",), ()), ((), ("0", "1"))]),
        ([[1, 0], [1, 0]], 2, [(("0", "1"), ("0",)), ((), ("0", "1"))]),
        ([[1, 1], [1, 1]], 2, [(("0", "1"), ("0", "1"))]),
    ],
)
def test_degenerate_contexts(rows, width, expected):
    table = ps.concept_lattice(pd.DataFrame(rows, columns=range(width))).concepts
    assert list(zip(table["extent"], table["intent"], strict=True)) == expected


def test_min_support_as_a_share():
    table = random_table(2, 100, 6, 0.5)
    assert ps.concept_lattice(table, 0.07) == ps.concept_lattice(table, 7)


@given(tables(7, 6).filter(lambda table: table.size))
@settings(max_examples=20)
def test_lookup(table):
    lattice = ps.concept_lattice(table)
    every = lattice.concepts
    has_object = every["extent"].map(lambda names: "g0" in names)
    has_attribute = every["intent"].map(lambda names: "m0" in names)
    assert lattice.lookup(objects="g0").equals(every[has_object])
    assert lattice.lookup(attributes=["m0"]).equals(every[has_attribute])
    both = lattice.lookup(objects="g0", attributes="m0")
    assert both.index.tolist() == every.index[has_object & has_attribute].tolist()


def test_networkx():
    lattice = ps.concept_lattice(random_table(3, 8, 5, 0.5))
    graph = lattice.to_networkx()
    assert list(graph.edges) == list(map(tuple, lattice.covers.to_numpy()))
    assert [graph.nodes[i]["intent"] for i in graph] == lattice.concepts["intent"].tolist()


def test_only_what_is_asked_for_is_done():
    lattice = ps.concept_lattice(random_table(4, 30, 10, 0.5))
    assert len(ps.lattice_prune(lattice, 5).covers) > 0
    assert not {"covers", "stabilities", "_intents"} & vars(lattice.arrays).keys()


def test_the_table_cannot_be_changed_from_outside():
    lattice = ps.concept_lattice(random_table(4, 5, 3, 0.5))
    table = lattice.concepts
    table.loc[0, "support"] = -1
    assert lattice.concepts.loc[0, "support"] == 5


@pytest.mark.parametrize("size", [40, 300])
def test_an_explosion_is_refused(size):
    with pytest.raises(ValueError, match=r"more than 2,000,000 concepts: raise min_support.*top"):
        ps.concept_lattice(pd.DataFrame(~np.eye(size, dtype=bool)))


def test_the_limit_itself_is_allowed():
    table = pd.DataFrame(~np.eye(5, dtype=bool))
    assert len(ps.concept_lattice(table, max_concepts=32)) == 32
    with pytest.raises(ValueError, match="more than 31 concepts"):
        ps.concept_lattice(table, max_concepts=31)


def test_stability_out_of_reach_is_refused(monkeypatch):
    monkeypatch.setattr(concepts, "_STEPS_PER_CONCEPT", 1)
    lattice = ps.concept_lattice(random_table(5, 60, 300, 0.85), 57)
    with pytest.raises(ValueError, match=r"out of reach.*fewer attributes"):
        ps.lattice_prune(lattice, 5)
    assert len(lattice.covers) >= len(lattice) - 1


@pytest.mark.parametrize(("count", "width"), [(6, 5), (1, 1), (0, 0)])
@pytest.mark.parametrize("n", [None, 1, 4])
def test_saving(tmp_path, count, width, n):
    lattice = ps.concept_lattice(random_table(6, count, width, 0.5))
    lattice = ps.lattice_prune(lattice, n) if n else lattice
    ps.write_rds(lattice, tmp_path / "lattice.rds")
    for copy in (ps.read_rds(tmp_path / "lattice.rds"), pickle.loads(pickle.dumps(lattice))):
        assert copy == lattice
        assert copy.concepts.equals(lattice.concepts)
        assert copy.covers.equals(lattice.covers)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda x: ps.concept_lattice(x.context, 2.5), "min_support must be a whole number"),
        (lambda x: ps.concept_lattice(x.context, -1), "min_support must be at least 0"),
        (lambda x: ps.lattice_prune(x), "give n"),
        (lambda x: ps.lattice_prune(x, 0.5), "min_stability"),
        (lambda x: ps.lattice_prune(x, min_stability=30), "between 0 and 1"),
        (lambda x: ps.lattice_prune(x.context, 3), r"concept_lattice\(\)"),
        (lambda x: x.lookup(attributes="M1"), 'no attribute is named "M1": did you mean "m1"'),
    ],
)
def test_bad_calls(call, message):
    with pytest.raises((TypeError, ValueError, KeyError), match=message):
        call(ps.concept_lattice(random_table(7, 4, 3, 0.5)))


def test_published_counts(data):
    for row in pd.read_csv(data / "fca" / "concept_counts.csv").itertuples():
        context = ps.read_cxt(data / "fca" / row.file)
        assert context.shape == (row.objects, row.attributes)
        assert len(ps.concept_lattice(context)) == row.concepts


@pytest.mark.parametrize("name", ["bob-ross", "segments", "seasoningplanner_de"])
def test_every_subset_of_objects_belongs_to_one_concept(data, name):
    context = ps.read_cxt(data / "fca" / f"{name}.cxt")
    table = ps.concept_lattice(context).concepts
    below = table.iloc[1:]
    rest = (below["stability"] * 0.5 ** (len(context.objects) - below["support"])).sum()
    assert table["log_stability"][0] == pytest.approx(-math.log2(rest), rel=1e-12)
