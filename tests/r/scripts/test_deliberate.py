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
from validation import live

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


def test_a_zero_does_not_excuse_any_lower_divergence():
    x = ps.dfm(ps.tokens(["tax tax bank bank", "war war army"]))
    seeds = ps.dictionary({"eco": "tax", "mil": "war"})
    model = ps.textmodel_seededlda(x, seeds, beta=0, max_iter=100, seed=1)
    assert subject("divergence", 0.01**2, model) == "Divergence with zeros"
    assert subject("divergence", ps.divergence(model) / 2, model) == "different"


def test_groups_with_covariates_do_not_excuse_another_fit():
    x = ps.dfm_trim(ps.dfm(ps.tokens(ps.data_corpus_inaugural[-12:])), min_termfreq=20)
    options = {"K": 3, "prevalence": "~ Year", "ngroups": 2, "verbose": False}
    other = ps.stm(x, **options, init_type="Random", seed=2)
    assert subject("stm", other, x, **options, seed=1) == "different"


def test_live_r_shows_the_cause_of_each_difference_in_stm_and_other_models(tmp_path):
    for package in "stm", "quanteda.textmodels":
        live.require(package)
    (script := tmp_path / "study.R").write_text(
        """library(quanteda)
        x <- dfm_trim(dfm(tokens(data_corpus_inaugural[40:58])), min_termfreq = 30)
        stm::stm(x, K = 3, prevalence = ~Year, data = docvars(x), ngroups = 3, seed = 1)
        stm::stm(x, K = 3, ngroups = 2, seed = 1, init.type = "LDA", max.em.its = 4)
        short <- dfm_trim(dfm(tokens(stm::gadarian$open.ended.response)), min_docfreq = 4)
        stm::stm(dfm_subset(short, min_ntoken = 1), K = 3, max.em.its = 3)
        quanteda.textmodels::affinity(cbind(a = c(0.8, 0.2), b = c(0.2, 0.8)), c(30, 10))
        set.seed(1)
        model <- seededlda::textmodel_lda(x, 4, max_iter = 100, verbose = FALSE)
        model$phi[2, 1] <- 0
        seededlda::divergence(model)
        seededlda::divergence(model, select = c("topic1", "topic2"), regularize = FALSE)""",
        "utf-8",
    )
    rows = [call for call in ps.verify(script).calls if call.verdict != "equal"]
    assert [row.detail.split('"')[1] if '"' in row.detail else row.verdict for row in rows] == [
        *["Groups in stm"] * 2,
        "not checkable",
        "Affinities of a vector",
        *["Divergence with zeros"] * 2,
    ]


def test_only_one_small_factor_excuses_the_errors_of_a_curve():
    days = pd.date_range("2020-01-01", periods=60)
    scores = pd.DataFrame({"date": days, "fit": [n % 7 / 2 for n in range(60)]})
    ours = ps.smooth_lss(scores, span=0.5)

    def verdict(column, factor):
        theirs = ours.assign(date=days.date, **{column: ours[column] * factor})
        return subject("smooth_lss", theirs, scores, span=0.5)

    assert verdict("se.fit", 1) == "equal"
    assert verdict("se.fit", 1.003) == "Known limits"
    assert verdict("se.fit", 1.5) == "different"
    assert verdict("se.fit", 1 + ours["time"] / 10_000) == "different"
    assert verdict("fit", 1.003) == "different"
