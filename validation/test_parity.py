"""Every case against R's recorded answer, and against a live R where there is one."""

import inspect
from pathlib import Path

import pytest

import polisemi as ps
from validation import live, random_chains, recorded, run, scorecard
from validation.cases import GROUPS, all_chains, cases, chains, part
from validation.chain import calls, key, package
from validation.describe import mismatch, tolerance


def recorded_answer(group, chain):
    answer = recorded.answers(group).get(key(chain))
    assert answer is not None, "no recorded answer: run python -m validation.recorded"
    return answer


@pytest.mark.parametrize(
    ("group", "chain"),
    [pytest.param(g, chain, id=f"{g}-{key(chain)}") for g in GROUPS for chain in cases(g)],
)
def test_equals_recorded_answer(group, chain):
    theirs = recorded_answer(group, chain)
    assert mismatch(run.answer(chain), theirs, tolerance(chain)) is None, chain
    # A mistake in a case makes both languages fail, which would pass for agreement.
    assert ("error" in theirs) == (chain in chains(group, "ERRORS")), theirs


@pytest.mark.parametrize("group", GROUPS)
def test_equals_recorded_answers_without_the_compiler(group, interpreted):
    small = [chain for chain in cases(group) if "inaugural" not in str(chain)][::3]
    assert not [
        c for c in small if mismatch(run.answer(c), recorded_answer(group, c), tolerance(c))
    ]


@pytest.mark.parametrize(
    ("group", "case"),
    [pytest.param(g, c, id=f"{g}-{c.heading}") for g in GROUPS for c in part(g, "DIFFERENCES")],
)
def test_documented_difference(group, case):
    ours = run.answer(case.chain)
    assert mismatch(ours, recorded_answer(group, case.chain), tolerance(case.chain))
    assert ("error" in ours) == (case.right is None and case.like_r is None)
    if case.right is not None:
        assert mismatch(ours, recorded_answer(group, case.right), tolerance(case.chain)) is None
    if case.like_r is not None:
        assert (
            mismatch(
                run.answer(case.like_r), recorded_answer(group, case.chain), tolerance(case.chain)
            )
            is None
        )
    page = Path(__file__).parents[1] / "docs" / "differences.md"
    assert f"| {case.heading} |" in page.read_text("utf-8")


@pytest.mark.parametrize("name", live.PACKAGES)
def test_equals_live_r(name):
    live.require(name)
    picked = [chain for group in GROUPS for chain in cases(group) if package(chain) == name]
    wrong = [
        f"{chain}: {found}"
        for chain, answer in zip(picked, live.answers(picked), strict=True)
        if (found := mismatch(run.answer(chain), answer, tolerance(chain)))
    ]
    assert not wrong


def test_every_argument_has_a_case():
    used = {}
    for call in (c for group in GROUPS for chain in all_chains(group) for c in calls(chain)):
        used.setdefault(call.function, set()).update(call.kwargs, range(len(call.args)))
    # The scorecard shows that every ported function has cases. These options take what R has not.
    ours_alone = {"as_yaml": {"file"}, "as_dfm": {"docnames", "featnames"}, "dictionary": {"sheet"}}
    ours_alone["textstat_readability"] = {"syllable_dictionary", "wordlists"}
    ours_alone["exclusivity"] = {"n", "weight"}
    ours_alone |= {"by_strata_DocTopic": {"seed"}, "semantic_coherence": {"newdata"}}
    missing = []
    for name in used.keys() & set(ps.__all__):
        function = getattr(ps, name)
        if callable(function) and not inspect.isclass(function):
            parameters = inspect.signature(function).parameters.values()
            own = inspect.unwrap(function).__code__.co_varnames  # others are only passed on
            missing += [
                f"{name}({p.name})"
                for i, p in enumerate(parameters)
                if p.name in own
                and p.kind not in (p.VAR_POSITIONAL, p.VAR_KEYWORD)
                and p.name not in ours_alone.get(name, ())
                and not {i, p.name} & used.get(name, set())
            ]
    assert not sorted(missing)


def test_live_random_chains():
    live.require("quanteda")
    assert list(random_chains.search(range(200))) == []


def test_the_scorecard_is_up_to_date():
    assert scorecard.PAGE.read_text("utf-8") == scorecard.page(), (
        "run python -m validation.scorecard"
    )
    assert "**no**" not in scorecard.page()
