"""What a type checker infers and refuses. `.ci/check_examples.py` has mypy read this file."""

from typing import Any, assert_type

import pandas as pd

import polisemi as ps


def infers(corpus: ps.Corpus, seeds: ps.Dictionary, model: ps.NewsmapModel) -> None:
    toks = corpus.pipe(ps.tokens, remove_punct=True).pipe(ps.tokens_remove, "the", padding=True)
    assert_type(toks, ps.Tokens)
    assert_type(toks.pipe(ps.dfm).pipe(ps.head, 2), ps.Dfm)
    assert_type(ps.concat(toks, toks), ps.Tokens)
    assert_type(ps.as_list(toks), dict[str, list[str]])
    assert_type(ps.as_list(seeds, flatten=True), dict[str, Any])
    assert_type(ps.as_character(toks), list[str])
    assert_type(ps.summary(corpus, 5, remove_punct=True), pd.DataFrame)
    assert_type(ps.docvars(corpus), pd.DataFrame)
    assert_type(ps.predict(model, type="all"), pd.DataFrame)
    assert_type(ps.predict(ps.classify(corpus, seeds), corpus), ps.Classification)
    ps.predict(model, rank=2)


# Strict mypy reports an ignore that is not needed, so each of these lines must be an error.
def refuses(toks: ps.Tokens, model: ps.NewsmapModel) -> None:
    ps.tokens_select(toks, "tax", valuetype="regexp")  # type: ignore[arg-type]
    ps.tokens_remove(toks, "tax", paddin=True)  # type: ignore[call-arg]
    toks.pipe(ps.tokens_remove, "tax", padding="yes")  # type: ignore[arg-type]
    toks.pipe(ps.dfm_trim)  # type: ignore[arg-type]
    toks.print(max_nfeat=3)  # type: ignore[call-arg]
    ps.ntoken(toks, remove_punctuation=True)  # type: ignore[call-arg]
    ps.as_list(toks, flatten=True)  # type: ignore[call-overload]
    ps.predict(model, ranks=2)  # type: ignore[call-overload]
