"""textstat_readability()."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from typing import Literal

import numpy as np
import pandas as pd

from polisemi._corpus.create import corpus_of
from polisemi._corpus.object import Corpus
from polisemi._tokens.corpus_trim import of_length
from polisemi.compute.arrays import Positions, offsets_of
from polisemi.interface import check
from polisemi.interface.calls import public
from polisemi.interface.messages import listing, warn
from polisemi.interface.types import Texts
from polisemi.stats.readability_formulas import FORMULAS, Counts
from polisemi.stats.syllables import Syllables
from polisemi.stats.tables import by_document
from polisemi.text import strings
from polisemi.text.sentences import split_texts

type Readability = Literal[
    "ARI", "ARI.simple", "ARI.NRI", "Bormuth.MC", "Bormuth.GP", "Coleman", "Coleman.C2",
    "Coleman.Liau.ECP", "Coleman.Liau.grade", "Coleman.Liau.short", "Dale.Chall", "Dale.Chall.old",
    "Dale.Chall.PSK", "Danielson.Bryan", "Danielson.Bryan.2", "Dickes.Steiwer", "DRP", "ELF",
    "Farr.Jenkins.Paterson", "Flesch", "Flesch.PSK", "Flesch.Kincaid", "FOG", "FOG.PSK", "FOG.NRI",
    "FORCAST", "FORCAST.RGL", "Fucks", "Linsear.Write", "LIW", "nWS", "nWS.2", "nWS.3", "nWS.4",
    "RIX", "Scrabble", "SMOG", "SMOG.C", "SMOG.simple", "SMOG.de", "Spache", "Spache.old", "Strain",
    "Traenkle.Bailer", "Traenkle.Bailer.2", "Wheeler.Smith", "meanSentenceLength",
    "meanWordSyllables", "Bormuth", "Coleman.Liau", "all",
]  # fmt: skip

_SHORT_FOR = {"Bormuth": "Bormuth.MC", "Coleman.Liau": "Coleman.Liau.ECP"}
_BY_DALE_CHALL = ("Dale.Chall", "Bormuth", "DRP")


@public
def textstat_readability(
    x: Corpus | Texts,
    measure: Readability | Sequence[Readability] = "Flesch",
    *,
    remove_hyphens: bool = True,
    min_sentence_length: int | None = 1,
    max_sentence_length: int | None = 10000,
    intermediate: bool = False,
    syllable_dictionary: Syllables = None,
    wordlists: Mapping[str, Collection[str]] | None = None,
) -> pd.DataFrame:
    """Return measures of how easy each English text is to read. R: `textstat_readability()`.

    Args:
        x: A corpus, or strings.
        measure: One or more of R's measures, or "all".
        remove_hyphens: Count "well-known" as two words.
        min_sentence_length: Leave out sentences of fewer words, such as headings.
        max_sentence_length: Leave out sentences of more words.
        intermediate: Add the counts that the formulas use, under R's names.
        syllable_dictionary: As in `nsyllable()`.
        wordlists: The familiar words to use instead of ours, as "dalechall" and "spache".

    >>> ps.textstat_readability({"a": "We cut the tax.", "b": "Taxation necessitates consent."})
      document   Flesch
    a        a  118.175
    b        b  -50.010
    """
    asked = [check.choice("measure", name, Readability) for name in check.vector(measure)]
    if not asked:
        raise ValueError('measure is empty: name at least one, such as "Flesch"')
    measures = list(FORMULAS) if "all" in asked else [_SHORT_FOR.get(m, m) for m in asked]
    lists = {
        check.choice("wordlists", name, ["dalechall", "spache"]): {
            word.lower() for word in check.texts("wordlists", check.vector(words))
        }
        for name, words in (wordlists or {}).items()
    }
    texts = _trimmed(corpus_of(x), min_sentence_length, max_sentence_length)
    with np.errstate(all="ignore"):
        counts = Counts(texts, remove_hyphens, syllable_dictionary, lists)
        columns = {name: FORMULAS[name](counts) for name in measures}
    if len(empty := np.flatnonzero(counts.words == 0)):
        names = listing(texts.documents.names.take(empty).to_pylist())
        warn(f"there are no words to count in {names}, so their measures are missing")
    return by_document(
        texts.documents, columns | (_parts(counts, measures) if intermediate else {})
    )


def _trimmed(x: Corpus, least: int | None, most: int | None) -> Corpus:
    """Drop the sentences of other lengths, but no document."""
    if least is None and most is None:
        return x
    low = 0 if least is None else check.integer("min_sentence_length", least, 0)
    high = np.inf if most is None else check.integer("max_sentence_length", most, 0)
    sentences, counts = split_texts(x.texts, "sentences")
    kept = np.flatnonzero(of_length(sentences, low, high))
    offsets = np.searchsorted(kept, offsets_of(counts))
    return replace(x, texts=strings.join_runs(sentences.take(kept), offsets, "  "))


def _parts(x: Counts, measures: list[str]) -> dict[str, Positions]:
    parts = {
        "W": x.words,
        "St": x.sentences,
        "C": x.characters,
        "Sy": x.syllables,
        "W3Sy": x.with_syllables(3),
        "W2Sy": x.with_syllables(2),
        "W_1Sy": x.with_syllables(1, 1),
        "W6C": x.with_letters(6),
        "W7C": x.with_letters(7),
        "Wlt3Sy": x.with_syllables(1, 2),
    }
    if any(name.startswith(_BY_DALE_CHALL) for name in measures):
        parts["W_wl.Dale.Chall"] = x.unfamiliar("dalechall")
    if any(name.startswith("Spache") for name in measures):
        parts["W_wl.Spache"] = x.unfamiliar("spache")
    return {name: values.astype(np.int64) for name, values in parts.items()}
