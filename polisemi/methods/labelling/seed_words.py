"""Choosing seed words from a codebook's lists."""

from collections import defaultdict

import pandas as pd

from polisemi._dfm.object import Dfm
from polisemi._tokens.object import Tokens
from polisemi.data.stopwords import language_code
from polisemi.interface import check
from polisemi.interface.messages import listing, warn
from polisemi.methods.labelling.stems import matched_stems

_NO_PLURAL = ("s", "x", "sh", "ch", "y", "ing", "ed", "al", "ic", "ive", "ble")


def seed_words(
    words: pd.DataFrame, n: int, texts: Tokens | Dfm | None, language: str | None
) -> dict[str, list[str]]:
    """Return the forms of each label's `n` best stems: those in `texts`, or else likely ones.

    Seeds are whole words, because "polic*" for the police would also take every policy.
    """
    # A seed should mean one thing, so it goes only to a label that has most of its uses.
    own = 2 * words["count"] > words.groupby("stem")["count"].transform("sum")
    if texts is None:
        forms = _likely_forms(words, language)
    else:
        forms = _forms_in(texts, set(words["stem"]), language)
    found = words["stem"].isin(forms)
    if not found.any():
        raise ValueError("the codebook shares no words with the texts: are they in one language?")
    usable = found & (own | ~(own & found).groupby(words["label"]).transform("any"))
    best = words[usable].groupby("label", sort=False).head(n)
    seeds = {
        str(label): list(dict.fromkeys(form for stem in stems for form in forms[stem]))
        for label, stems in best.groupby("label", sort=False)["stem"]
    }
    if absent := [label for label in words["label"].unique() if label not in seeds]:
        warn(f"left out {listing(absent)}, whose words are not in the texts")
    return seeds


def _likely_forms(words: pd.DataFrame, language: str | None) -> dict[str, list[str]]:
    english = language is not None and language_code(language) == "en"
    result = {}
    for stem, text in zip(words["stem"], words["forms"], strict=True):
        forms = text.split()
        plurals = [f"{form}s" for form in forms if english and not form.endswith(_NO_PLURAL)]
        result[stem] = [*forms, *plurals, stem]
    return result


def _forms_in(texts: object, known: set[str], language: str | None) -> dict[str, list[str]]:
    if not isinstance(texts, Tokens | Dfm):
        raise TypeError(f"texts must be Tokens or a Dfm, got {check.shown(texts)}: call tokens()")
    words = [word.lower() for word in (texts.features if isinstance(texts, Dfm) else texts.types)]
    result = defaultdict(list)
    for word, stem in zip(words, matched_stems(words, known, language), strict=True):
        result[stem].append(word)
    return result
