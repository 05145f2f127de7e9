"""Bad calls get an error that names the cause and the fix."""

import inspect
import pickle
import subprocess
import sys

import pandas as pd
import pytest

import polisemi as ps
from polisemi.interface.calls import dispatch

TOKS = ps.tokens(["tax bank", "army war"])
DFM = ps.dfm(TOKS)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: ps.tokens("a", remove_number=True), 'did you mean "remove_numbers"'),
        (lambda: ps.tokens("a", remove_punctuation=True), 'did you mean "remove_punct"'),
        (lambda: ps.tokens("a", remove_hyphens=True), "use split_hyphens"),
        (lambda: ps.tokens("a", remove_punct="yes"), "remove_punct must be True or False"),
        (lambda: ps.tokens_remove(TOKS, "a", paddin=True), r'tokens_remove\(\).*"padding"'),
        (lambda: ps.tokens_select(TOKS, "a", valuetype="reg"), 'one of "glob", "regex", "fixed"'),
        (lambda: ps.tokens_select(TOKS, "(", valuetype="regex"), "not a valid regular expression"),
        (lambda: ps.tokens_lookup(TOKS, {"a": "b"}), r"make one with dictionary\(\)"),
        (lambda: ps.ntoken(TOKS, remove_pad=True), 'did you mean "remove_padding"'),
        (lambda: ps.dfm(TOKS, remove="a"), r"call tokens_remove\(\) first"),
        (lambda: ps.dfm(["a text"]), r"call tokens\(\) first"),
        (lambda: ps.dfm_trim(DFM, 5), "pass the other arguments by name"),
        (lambda: ps.dfm_trim(DFM, max_docfreq=0.9), 'add docfreq_type="prop"'),
        (lambda: ps.textmodel_lda(DFM, 2.5), "k must be a whole number, got 2.5"),
        (lambda: ps.textmodel_lda(DFM, 2, rng="msvc"), 'rng must be one of "gcc"'),
        (lambda: ps.textmodel_lda(DFM, 2, seed="1"), "seed must be a number"),
        (lambda: ps.choose_k(DFM, [2], holdout=0, max_itr=9), 'did you mean "max_iter"'),
        (lambda: ps.predict(DFM), "takes a fitted model, got Dfm"),
        (lambda: ps.corpus(pd.DataFrame({"Text": ["a"]})), 'text_field: did you mean "Text"'),
        (lambda: ps.corpus(["a", b"b"]), "got bytes as text 2: decode it first"),
        (lambda: ps.corpus(["a", "b\udcf6"]), "text 2 is not valid Unicode"),
        (lambda: ps.corpus(["a"]).assign(year=[1, 2]), "one value for each of 1 document, got 2"),
        (lambda: ps.corpus_subset(ps.corpus("a"), [1]), "must hold True or False"),
        (lambda: ps.corpus_subset(ps.data_corpus_inaugural, "year > 1"), 'docvars \\("Year"'),
        (lambda: ps.stopwords("ja"), 'set source to one of "stopwords-iso", "marimo"'),
    ],
)
def test_error_names_the_cause_and_the_fix(call, message):
    with pytest.raises((TypeError, ValueError), match=message):
        call()


@pytest.mark.parametrize("name", ps.__all__)
def test_every_public_function_refuses_unknown_arguments(name):
    function = getattr(ps, name)
    # cbind() names columns by keyword, and dictionary_tokenize() passes them on to tokens().
    # The others leave them to whichever function fits their models, or scores their counts.
    # A generic leaves them to its methods.
    is_plain = inspect.isfunction(function) and dispatch(function, None) is function
    others = ("choose_k", "searchK", "selectModel", "manyTopics", "textstat_polarity")
    if is_plain and name not in ("cbind", "dictionary_tokenize", *others):
        with pytest.raises(TypeError, match=rf'{name}\(\) has no argument "zzz"'):
            function(zzz=1)
    if callable(function):
        assert function.__doc__
        assert pickle.loads(pickle.dumps(function)) is function


def test_operands_go_by_name():
    seeds = ps.dictionary(x={"economy": "tax", "defense": "war"})
    model = ps.textmodel_newsmap(x=DFM, y=ps.dfm(x=ps.tokens_lookup(x=TOKS, dictionary=seeds)))
    assert ps.predict(object=model, newdata=DFM).tolist() == ["economy", "defense"]


def test_a_warning_points_at_the_caller():
    with pytest.warns(ps.PolisemiWarning) as caught:
        ps.corpus([None]).pipe(ps.tokens)
    assert caught[0].filename == __file__


@pytest.mark.parametrize("module", ["polisemi", "polisemi.cli"])
def test_importing_loads_no_heavy_library(module):
    code = f"import sys, {module}; print(*sys.modules.keys() & {{'numpy', 'pandas', 'numba'}})"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == ""
