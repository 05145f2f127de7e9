"""The two sets of coded sentences of the Comparative Agendas Project, cleaned in one way."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pandas as pd

import polisemi as ps

SETS = {
    "UK manifestos": "uk_manifestos_quasi_sentences.parquet",
    "State of the Union": "sotu_quasi_sentences.parquet",
}


@dataclass(frozen=True)
class Coded:
    """Quasi-sentences in order, whose docid is their manifesto or address.

    Attributes:
        corpus: The texts, with the file's other columns as docvars.
        dictionary: The seeds. The key "t6" is major topic 6.
        tokens: Without punctuation, numbers, symbols or stopwords, and with the seeds compounded.
        dfm: Those tokens that occur at least 3 times.
        labels: The key of each sentence's coded topic, or "none" where that topic has no seeds.
    """

    corpus: ps.Corpus
    dictionary: ps.Dictionary
    tokens: ps.Tokens
    dfm: ps.Dfm
    labels: "pd.Series[Any]"

    @property
    def y(self) -> ps.Dfm:
        """The seed hits of each topic in each sentence."""
        return ps.dfm(ps.tokens_lookup(self.tokens, self.dictionary))

    def f1(self, topics: "pd.Series[Any]") -> float:
        """The mean F1 of the topics that could be given, over all sentences."""
        keys = list(topics.cat.categories)
        labels = self.labels.where(self.labels.isin(keys), "none")
        result = ps.evaluate_topics(topics, labels, dictionary=keys, resamples=0)
        return float(result.overall.estimate["macro_f1"])


def coded(frame: pd.DataFrame, dictionary: ps.Dictionary) -> Coded:
    """Clean a table of doc_id, text and major."""
    corpus = ps.corpus(frame, unique_docnames=False)
    toks = ps.tokens(corpus, remove_punct=True, remove_numbers=True, remove_symbols=True)
    toks = ps.tokens_remove(ps.tokens_compound(toks, dictionary), ps.stopwords("en"))
    keys = "t" + ps.docvars(corpus, "major").astype(str)
    labels = keys.where(keys.isin(list(dictionary)), "none")
    return Coded(corpus, dictionary, toks, ps.dfm_trim(ps.dfm(toks), min_termfreq=3), labels)


def load(data: Path, dictionary: ps.Dictionary | None = None) -> dict[str, Coded]:
    """Return each set by name, cleaned for `dictionary`, which by default is cap_seeds.yml."""
    folder = Path(data) / "cap"
    if dictionary is None:
        dictionary = ps.dictionary(file=folder / "cap_seeds.yml")
    return {name: coded(pd.read_parquet(folder / file), dictionary) for name, file in SETS.items()}
