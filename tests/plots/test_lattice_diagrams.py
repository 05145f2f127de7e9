"""The labels and the layout of a lattice's diagram."""

from itertools import combinations, pairwise
from xml.etree import ElementTree

import numpy as np
import pandas as pd
import pytest
import vl_convert
from hypothesis import given, settings
from hypothesis import strategies as st

import polisemi as ps
from polisemi.methods.lattice.labels import reduced_labels
from polisemi.plots.lattice.layers import place


def random_lattice(seed, names, n):
    cells = np.random.default_rng(seed).random((25, len(names))) < 0.35
    return ps.lattice_prune(ps.concept_lattice(pd.DataFrame(cells, columns=names)), n)


@settings(max_examples=20)
@given(st.integers(0, 1000), st.integers(1, 40))
def test_reduced_labels_give_back_each_concept(seed, n):
    lattice = random_lattice(seed, list("abcdefg"), n)
    labels, concepts = reduced_labels(lattice), lattice.concepts
    extents = concepts["extent"].map(set)
    for row in concepts.itertuples():
        above = labels["attributes"][[other > extents[row.Index] for other in extents]]
        below = labels["objects"][[other < extents[row.Index] for other in extents]]
        assert set(labels["attributes"][row.Index]) == set(row.intent).difference(*above)
        assert set(labels["objects"][row.Index]) == set(row.extent).difference(*below)


@settings(max_examples=10)
@given(st.integers(0, 1000), st.integers(1, 40))
def test_boxes_are_apart_and_edges_pass_between_them(seed, n):
    lattice = random_lattice(seed, list("abcdefghijkl"), n)
    widths, heights = np.random.default_rng(seed).uniform(20, 200, (2, len(lattice)))
    edges = lattice.covers.to_numpy()
    placed = place(widths, heights, edges)
    for i, j in combinations(range(len(lattice)), 2):
        beside = abs(placed.x[i] - placed.x[j]) > (widths[i] + widths[j]) / 2
        assert beside or abs(placed.y[i] - placed.y[j]) > (heights[i] + heights[j]) / 2
    for ends, route in zip(edges, placed.routes, strict=True):
        assert all(a[1] < b[1] for a, b in pairwise(route))
        x, y = np.concatenate([np.linspace(a, b, 20) for a, b in pairwise(route)]).T[:, :, None]
        inside = (abs(x - placed.x) < widths / 2) & (abs(y - placed.y) < heights / 2 - 1e-6)
        assert set(np.flatnonzero(inside.any(axis=0))) == set(ends)


def test_the_renderer_finds_room_for_every_label():
    names = [
        "WWW MMM @@@",
        "Organization for Security and Co-operation",
        "Россия",
        "Ærø",
        *"abcdef",
    ]
    chart = ps.textplot_lattice(random_lattice(1, names, 30))
    svg = ElementTree.fromstring(vl_convert.vegalite_to_svg(chart.to_dict()))
    texts = " ".join(text.text for text in svg.iter("{http://www.w3.org/2000/svg}text"))
    assert "…" not in texts  # with which it would cut a label to the width that was allowed
    assert all(word in texts for name in names for word in name.split()[:3])


def test_what_cannot_be_drawn():
    table = pd.DataFrame(~np.eye(8, dtype=bool))
    with pytest.raises(ValueError, match=r"up to 200 concepts.*256.*lattice_prune"):
        ps.textplot_lattice(ps.concept_lattice(table))
    with pytest.raises(ValueError, match="no concepts: lower min_support"):
        ps.textplot_lattice(ps.concept_lattice(table, 9))
    assert ps.textplot_lattice(ps.concept_lattice(pd.DataFrame())).to_dict()["height"] > 0
