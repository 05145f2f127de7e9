"""The pieces of text that become a context's objects."""

from dataclasses import replace
from typing import Any

import pyarrow.compute as pc

from polisemi._corpus.object import Corpus
from polisemi._tokens.counts import ntoken
from polisemi._tokens.create import tokens
from polisemi._tokens.dictionary import dictionary
from polisemi._tokens.select import tokens_select
from polisemi.interface import check
from polisemi.interface.messages import listing
from polisemi.methods.language import cut_like_texts


def usual_unit(x: Corpus, default: str) -> Any:
    """Return the unit into which the user has cut the corpus, or else `default`."""
    unit = x.metadata.object["unit"]
    return default if unit == "documents" else str(unit)


def mentioning(x: Corpus, about: Any) -> Corpus:
    """Return the documents in which any of these glob patterns occurs. None keeps all."""
    if about is None:
        return x
    patterns = check.texts("about", about)
    possessives = [f"{pattern}'s" for pattern in patterns]
    given = dictionary({"about": patterns + possessives}, tolower=False)
    wanted = cut_like_texts(given, remove_punct=False)
    hits = tokens_select(tokens(plain_apostrophes(x)), wanted)
    if not (found := ntoken(hits).to_numpy() > 0).any():
        raise ValueError(f"no text mentions {listing(patterns)}: check the spelling, or add a *")
    return x[found]


def plain_apostrophes(x: Corpus) -> Corpus:
    """Replace the typographic apostrophe, which stemmers and lists of stopwords do not know."""
    return replace(x, texts=pc.replace_substring(x.texts, "’", "'"))
