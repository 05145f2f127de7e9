"""A listed difference is named, and whatever only looks like one is not."""

import re
from pathlib import Path
from types import SimpleNamespace

import pandas as pd
import pytest

import polisemi as ps
from polisemi.r.scripts.deliberate import RULES
from polisemi.r.scripts.exports import DEFAULTS
from polisemi.r.scripts.record import Argument, Call
from polisemi.r.scripts.replay import replay

NEVER_REPLAYED = {
    "Arithmetic in another order": "Matrix does it in R, so it is not recorded",
    "Intervals in a plot of strata": "pictures are not compared, and lack their arguments",
}


def subject(name, theirs, *args, **kwargs):
    """Replay a call to which R answered `theirs`, and return its subject or else its verdict."""
    given = [*(("", value) for value in args), *kwargs.items()]
    settings = DEFAULTS | {"locale": "en_US.UTF-8", "seededlda_threads": "1"}
    values = [None, settings, theirs, *(value for _, value in given)]
    arguments = tuple(Argument(key, i) for i, (key, _) in enumerate(given, 3))
    outcome = {"error": str(theirs)} if isinstance(theirs, Exception) else {"result": 2}
    call = Call(name, "quanteda", "study.R", 1, arguments, len(given), 0, 1, **outcome)
    (row,) = replay(SimpleNamespace(calls=[call], value=values.__getitem__, platform="linux"))
    return row.detail.split('"')[1] if row.verdict == "deliberate" else row.verdict


def test_every_listed_difference_has_a_rule_or_a_reason():
    page = (Path(__file__).parents[3] / "docs/differences.md").read_text("utf-8")
    listed = set(re.findall(r"(?m)^\| (.+?) \|", page)) - {"subject"}
    ruled = {rule[0] for rule in RULES}
    assert ruled - {*re.findall(r"(?m)^## (.+)", page)} == listed - NEVER_REPLAYED.keys()
    assert NEVER_REPLAYED.keys() <= listed


@pytest.fixture(scope="module")
def x():
    return ps.dfm(ps.tokens(["tax tax war", "", "war war war war aid", "tax"]))


def test_an_unknown_argument_counts_only_if_r_ignored_it():
    kept, removed = ps.tokens("vote !"), ps.tokens("vote !", remove_punct=True)
    assert subject("tokens", kept, "vote !", strip=True) == "Argument names"
    assert subject("tokens", removed, "vote !", strip=True) == "different"


def test_a_threshold_counts_only_if_r_has_the_result_without_it(x):
    plain, options = ps.docfreq(x, "inverse"), {"scheme": "inverse", "threshold": 1}
    assert subject("docfreq", plain, x, **options) == "Thresholds of inverse frequencies"
    assert subject("docfreq", plain + 1, x, **options) == "different"


def test_an_empty_document_does_not_excuse_any_weights(x):
    assert subject("dfm_weight", ps.dfm_weight(x, "prop"), x, scheme="propmax") == "different"


def test_a_lost_iota_does_not_excuse_another_lost_token():
    text, options = "\u039f\u0399 a", {"what": "character"}
    ours = ps.tokens(text, **options)
    assert subject("tokens", ps.tokens_remove(ours, "\u0399"), text, **options) == "Greek iota"
    assert subject("tokens", ps.tokens_keep(ours, "\u039f"), text, **options) == "different"


def test_a_broken_tag_counts_only_before_a_mark():
    broken = ps.tokens("#vote", split_tags=True)
    assert subject("tokens", broken, "#vote\u200e") == "Tags before marks"
    assert subject("tokens", broken, "#vote") == "different"


def test_a_glob_with_a_sign_counts_only_if_r_read_it_as_a_regex():
    toks = ps.as_tokens([["a+b", "aab", "war"]])
    assert subject("tokens_keep", ps.tokens_keep(toks, "aab"), toks, "*a+b*") == "Signs in globs"
    assert subject("tokens_keep", ps.tokens_keep(toks, "war"), toks, "*a+b*") == "different"


def test_another_error_of_rs_is_not_excused(x):
    choice, other = Exception("'arg' should be one of"), Exception("dfm must have at least one")
    assert subject("textstat_frequency", choice, x, ties_method="dense") == "Dense ranks"
    assert subject("textstat_frequency", other, x, ties_method="dense") == "different"
    assert subject("textstat_frequency", choice, x) == "different"


def test_a_condition_that_fails_counts_as_no():
    assert subject("textstat_lexdiv", pd.DataFrame({"a": [1]}), ps.tokens("a b")) == "different"


def test_a_seeded_fit_counts_only_if_rs_way_gives_rs_numbers():
    x = ps.dfm(ps.tokens(["tax ! bank tax", "war army !"], remove_punct=True, padding=True))
    given, options = (x, ps.dictionary({"eco": "tax", "mil": "war"})), {"max_iter": 100, "seed": 1}
    for theirs, expected in ({}, "Padding as a seed"), ({"beta": 0.2}, "different"):
        model = ps.textmodel_seededlda(*given, remove_padding=False, **options, **theirs)
        assert subject("textmodel_seededlda", model, *given, **options) == expected


def test_an_unscored_document_does_not_excuse_the_others(x):
    model = ps.textmodel_wordscores(x, [1, None, -1, None])
    with pytest.warns(ps.PolisemiWarning):
        theirs = ps.predict(model).fillna(0)
    assert subject("predict", theirs, model) == "No scored word"
    assert subject("predict", theirs * 1.001, model) == "different"
