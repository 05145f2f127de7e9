"""codebook(): the word lists of a coding scheme."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from polisemi._corpus.create import corpus
from polisemi._dfm.object import Dfm
from polisemi._tokens.dictionary import as_dictionary, dictionary
from polisemi._tokens.object import Tokens
from polisemi.display import notebook
from polisemi.interface import check
from polisemi.interface.calls import public, register
from polisemi.interface.messages import arg, listing, plural, warn, worded
from polisemi.interface.types import OneOrMore
from polisemi.methods.labelling.cells import cell, column_cells, find_column, loose, refuse
from polisemi.methods.labelling.seed_words import seed_words
from polisemi.methods.labelling.stems import ignored_words, split_words, stems_of
from polisemi.methods.recognition import language_of
from polisemi.models.categorical import terms
from polisemi.objects.base import Pipeable
from polisemi.objects.equality import EqualByFields
from polisemi.patterns.dictionary import Dictionary

LABEL_COLUMNS = ("label", "major", "code", "category", "topic")
TEXT_COLUMNS = (
    "major_name",
    "subtopic_name",
    "text",
    "description",
    "definition",
    "keywords",
    "examples",
)
_SHOWN = 30


@dataclass(frozen=True, eq=False, repr=False)
class Codebook(EqualByFields, Pipeable):
    """The result of `codebook()`. `terms()` shows its lists, and `as_dictionary()` gives seeds.

    Attributes:
        names: The readable name of each label, in the codebook's order.
        words: A row for each stem of each label, best first: label, stem, count, tfidf, and the
            forms in which the codebook has it, the commonest first.
        language: The language of the stems.
    """

    names: dict[str, str]
    words: pd.DataFrame
    language: str | None

    @property
    def labels(self) -> list[str]:
        """The labels, as text."""
        return list(self.names)

    def top(self, n: int) -> pd.DataFrame:
        """Return the rows of `words` for each label's `n` best stems."""
        return self.words.groupby("label", sort=False).head(n)

    def overview(self, n: int = 10) -> pd.DataFrame:
        """Return a row for each label: label, name, and its `n` best stems as words."""
        best = self.top(check.integer("n", n, 1)).groupby("label", sort=False)["stem"]
        columns = {"label": self.labels, "name": list(self.names.values())}
        return pd.DataFrame(columns | {"words": best.agg(", ".join).tolist()})

    def __len__(self) -> int:
        return len(self.names)

    def __repr__(self) -> str:
        size = f"{plural(len(self), 'label')} and {plural(self.words['stem'].nunique(), 'stem')}"
        lines = [
            f"- {label if name == label else f'{label} {name}'}: {words}"
            for label, name, words in self.overview(6).head(_SHOWN).itertuples(index=False)
        ]
        more = [f"[ ... and {len(self) - _SHOWN:,} more ]"] if len(self) > _SHOWN else []
        return "\n".join([f"Codebook with {size}.", *lines, *more])

    def _repr_html_(self) -> str:
        words = {label: stems.dropna().tolist() for label, stems in _terms(self).items()}
        return notebook.word_table(repr(self).partition("\n")[0], "label", "stems", words)


@public
def codebook(
    frame: pd.DataFrame | Mapping[Any, OneOrMore[str]],
    label: str | None = None,
    text: OneOrMore[str] | None = None,
    *,
    name: str | None = None,
    language: str | None = "auto",
) -> Codebook:
    """Return a tf-idf list of stems for each label of a coding scheme, as in Herzog et al. (2018).

    The rows of a label are joined into one text. A stem's tf-idf is its count there, times the
    logarithm of the number of labels over the number that have it. Labels become text.

    Args:
        frame: A table with one or more rows for each label, or a dict from each label to its
            text or texts.
        label: The column of labels. By default "label", "major", "code", "category" or "topic".
        text: The column or columns that describe a label. By default `name`, and any of
            "major_name", "subtopic_name", "text", "description", "definition", "keywords" and
            "examples".
        name: The column of readable names. By default "major_name" for "major", and so on, or
            "name".
        language: The language whose stemmer and stopwords to use, or None to use neither. By
            default that of the descriptions.

    >>> ps.codebook({"Health": "Hospitals, doctors and hospital policy", "Tax": "Tax policy"})
    Codebook with 2 labels and 3 stems.
    - Health: hospit, doctor
    - Tax: tax
    """
    if isinstance(frame, pd.DataFrame):
        names, texts = _from_table(frame, label, text, name)
    elif not isinstance(frame, Mapping):
        raise refuse("frame", frame, "a DataFrame or a dict")
    elif (label, text, name) != (None, None, None):
        raise ValueError("label, text and name are columns of a table: leave them out for a dict")
    else:
        names, texts = _from_dict(frame.flat(1) if isinstance(frame, Dictionary) else frame)
    if not texts:
        raise ValueError("the codebook has no labels: check that the right table was read")
    if len(spelt := {loose(key): key for key in texts}) < len(texts):
        twins = next([key, spelt[loose(key)]] for key in texts if spelt[loose(key)] != key)
        warn(f"{listing(twins)} count as two labels: if they are one, spell them alike")

    joined = ["\n".join(parts) for parts in texts.values()]
    language = language_of(corpus(joined), language)
    found = pd.DataFrame({"label": list(texts), "word": split_words(joined)}).explode("word")
    found = found[found["word"].notna() & ~found["word"].isin(ignored_words(language))]
    _need_words(names, found, "no text, or only stopwords and numbers: add a description")
    words = _weighted(found, names, language)
    _need_words(names, words, "only words that every label has: add words that set them apart")
    return Codebook(names, words, language)


def check_codebook(x: object) -> Codebook:
    """Check a `codebook` argument."""
    return check.instance("codebook", x, Codebook, "make one with codebook()")


def _from_dict(x: Mapping[Any, Any]) -> tuple[dict[str, str], dict[str, list[str]]]:
    texts: dict[str, list[str]] = {}
    for key, value in x.items():
        if not (label := cell(key)):
            raise ValueError("the codebook has an empty label: give it a name")
        if isinstance(value, Mapping):
            raise TypeError(f'the label "{label}" must have a text or a list of texts, got a dict')
        texts.setdefault(label, []).extend(map(cell, check.vector(value)))
    return {label: label for label in texts}, texts


def _from_table(
    table: pd.DataFrame, label: str | None, text: Any, name: str | None
) -> tuple[dict[str, str], dict[str, list[str]]]:
    if label is None and (label := find_column(table, *LABEL_COLUMNS)) is None:
        fix = worded(t"give {arg('label', ...)} from {listing(table.columns, 24)}")
        raise ValueError(worded(t"cannot tell which column has the labels: {fix}"))
    labels = column_cells(table, check.text("label", label), "the codebook")
    titled = find_column(table, f"{label}_name", "name") if name is None else name
    text = _text_columns(table, label, titled) if text is None else check.texts("text", text)
    if not text:
        raise ValueError("text must name at least one column")

    texts: dict[str, list[str]] = {}
    columns = (column_cells(table, column, "the codebook") for column in text)
    for key, *cells in zip(labels, *columns, strict=True):
        if key:
            texts.setdefault(key, []).extend(cells)
        elif any(cells):
            raise ValueError(
                f"the codebook's row {check.shown(max(cells, key=len))} has nothing under "
                f'"{label}": give every row its label, also where cells were merged'
            )

    names = {key: key for key in texts}
    if titled is not None:
        titles = column_cells(table, check.text("name", titled), "the codebook")
        pairs = pd.DataFrame({"label": labels, "name": titles}).replace("", None).dropna()
        pairs = pairs[~pairs.assign(name=pairs["name"].map(loose)).duplicated()]
        if pairs["label"].is_unique:
            names |= zip(pairs["label"], pairs["name"], strict=True)
        elif name is not None:  # a column that was only guessed may name the rows instead
            torn = listing(pairs["label"][pairs["label"].duplicated()].unique())
            raise ValueError(f'the column "{name}" has several names for {torn}: keep one')
    return names, texts


def _text_columns(table: pd.DataFrame, label: str, name: str | None) -> list[Any]:
    """Return the columns with the usual names, or else the only one beside the labels."""
    usual = [c for wanted in TEXT_COLUMNS if (c := find_column(table, wanted)) is not None]
    if usual:
        return list(dict.fromkeys([find_column(table, name) or name, *usual] if name else usual))
    others = [column for column in table.columns if column != find_column(table, label)]
    if len(others) != 1:
        choose = worded(t"give {arg('text', ...)} from {listing(others, 24)}")
        fix = choose if others else "add one of descriptions"
        raise ValueError(worded(t"cannot tell which columns describe the labels: {fix}"))
    return others


def _need_words(names: dict[str, str], words: pd.DataFrame, problem: str) -> None:
    present = set(words["label"])
    if empty := [label for label in names if label not in present]:
        subject = "label {} has" if len(empty) == 1 else "labels {} have"
        raise ValueError(f"the {subject.format(listing(empty))} {problem}")


def _weighted(found: pd.DataFrame, names: dict[str, str], language: str | None) -> pd.DataFrame:
    """Turn a row for each use of a word into the rows of `Codebook.words`."""
    vocabulary = found["word"].value_counts(sort=False).sort_values(ascending=False, kind="stable")
    stem_of = dict(
        zip(vocabulary.index, stems_of(vocabulary.index.tolist(), language), strict=True)
    )
    forms: dict[str, list[str]] = {}
    for word, stem in stem_of.items():
        forms.setdefault(stem, []).append(word)

    pairs = found.assign(stem=found["word"].map(stem_of)).groupby(["label", "stem"], sort=False)
    words = pairs.size().reset_index(name="count")
    spread = words.groupby("stem")["stem"].transform("size")
    # A lone label has no others to differ from, and keeps all its words.
    words["tfidf"] = words["count"] * np.log(max(len(names), 2) / spread)
    words["forms"] = words["stem"].map({stem: " ".join(seen) for stem, seen in forms.items()})
    words = words[words["tfidf"] > 0]
    places = {label: i for i, label in enumerate(names)}
    order = np.lexsort((-words["tfidf"], words["label"].map(places)))
    kinds = {"label": "str", "stem": "str", "forms": "str"}
    return words.iloc[order].reset_index(drop=True).astype(kinds)


@register(terms, Codebook)
def _terms(x: Codebook, n: int = 10) -> pd.DataFrame:
    lists = x.top(check.integer("n", n, 0)).groupby("label", sort=False)["stem"]
    return pd.DataFrame(
        {key: stems.reset_index(drop=True) for key, stems in lists}, columns=x.labels
    )


@register(as_dictionary, Codebook)
def _as_dictionary(x: Codebook, n: int = 10, *, texts: Tokens | Dfm | None = None) -> Dictionary:
    return dictionary(seed_words(x.words, check.integer("n", n, 1), texts, x.language))
