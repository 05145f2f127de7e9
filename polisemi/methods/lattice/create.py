"""formal_context()."""

from typing import Any, Literal

import pandas as pd

from polisemi._corpus.object import Corpus
from polisemi._dfm.create import dfm
from polisemi._dfm.lookup import dfm_lookup
from polisemi._dfm.object import Dfm
from polisemi._tokens.create import tokens
from polisemi._tokens.lookup import tokens_lookup
from polisemi.frames.foreign import from_foreign
from polisemi.interface import check
from polisemi.interface.calls import public
from polisemi.interface.messages import arg, listing, worded
from polisemi.interface.types import OneOrMore, Subset
from polisemi.methods.language import cut_like_texts
from polisemi.methods.lattice.context import FormalContext
from polisemi.methods.lattice.counts import Counts, keywords, stems
from polisemi.methods.lattice.entities import (
    DEFAULT_MODEL,
    EntityFinder,
    entity_mentions,
    mention_counts,
    mentioned_documents,
    merge_keys,
)
from polisemi.methods.lattice.units import mentioning, usual_unit
from polisemi.methods.passages import cut
from polisemi.methods.prepare import Unit, Words, recorded, subset_of
from polisemi.methods.recognition import is_auto, language_of
from polisemi.methods.unit_table import HasTopics, UnitTopics, has_topics_by_unit, unit_topics
from polisemi.models.lda.fit import MAX_TOPICS, textmodel_lda
from polisemi.patterns.dictionary import Dictionary, check_dictionary
from polisemi.rng.rstream import Seed, is_chosen

PAPER_STEMS = PAPER_TOPICS = 20

WITH_TOPICS, WITH_ENTITIES = ("topics", "entity_topics"), ("entities", "entity_topics")
_WORDS = ("language", "stopwords", "remove", "stem")
_TEXTS, _LDA = ("subset", "unit", "about"), (*_WORDS, "k")
_NAMES = ("entities", "merge", "remove", "min_docfreq")
# For each class of input, its kinds of context with their options besides threshold and seed.
_OPTIONS: dict[type, dict[str | None, tuple[str, ...]]] = {
    Corpus: {
        "keywords": (*_TEXTS, *_WORDS, "top"),
        "stems": (*_TEXTS, *_WORDS, "top"),
        "topics": (*_TEXTS, *_LDA),
        "entities": (*_TEXTS, *_NAMES),
        "entity_topics": (*_TEXTS, *_LDA, *_NAMES),
        "dictionary": (*_TEXTS, "dictionary"),
    },
    Dfm: {
        None: ("top",),
        "stems": (*_WORDS, "top"),
        "topics": ("k",),
        "dictionary": ("dictionary",),
    },
    UnitTopics: {"topics": ("unit",), "entity_topics": _NAMES},
    pd.DataFrame: {None: ("top",), "entities": ("merge", "remove", "min_docfreq")},
}

type Kind = Literal["keywords", "stems", "topics", "entities", "entity_topics", "dictionary"]


@public
def formal_context(
    x: Corpus | Dfm | HasTopics,
    kind: Kind | None = None,
    *,
    top: int | None = None,
    threshold: float | None = None,
    subset: Subset = None,
    unit: Unit | None = None,
    about: OneOrMore[str] | None = None,
    language: str | None = "auto",
    stopwords: Words | None = None,
    remove: Words | None = None,
    stem: bool | None = None,
    k: int | None = None,
    seed: Seed = None,
    entities: pd.DataFrame | EntityFinder | None = None,
    merge: Dictionary | None = None,
    min_docfreq: int | None = None,
    dictionary: Dictionary | None = None,
) -> FormalContext:
    """Return a formal context: which objects, usually texts, have which attributes.

    Paper: Novokreshchenova, Shabanova, Zaytsev and Belyaeva (2010), "Linguistic processing in
    lattice-based taxonomy construction".

    Args:
        x: A corpus, a boolean DataFrame or a dfm, whose rows are objects and columns attributes.
            A fitted model, a classification or a table of units gives its topics, and a
            classifier's are added up by document. With `kind="entities"`, a table of mentions.
        kind: For a corpus, the attributes: each document's most frequent "stems" as in the
            paper, its LDA "topics", its "entities", or the keys of a "dictionary". The default,
            "keywords", is the stems without those that all texts use alike. With "entity_topics"
            entities are the objects, and have the topics of the paragraphs that mention them.
            A dfm gives its features as they are, or else its "stems" or "topics".
        top: Keep this many of each object's most frequent attributes. For stems 20 by default.
        threshold: The count that an object must exceed to have an attribute, by default 0. For
            topics, a number between 0 and 1 is a share of the object's tokens, by default 1 / k.
        subset: Use only these documents of a corpus, as in `corpus_subset()`.
        unit: "documents", "paragraphs", "sentences", or "rows" to leave the corpus as it is. By
            default paragraphs for entities and otherwise documents, unless the corpus has been
            reshaped. Where blank lines are missing or only part pages, a paragraph ends with a
            sentence before an indent, or else before a new line. A long text with no such marks is
            cut by `corpus_passages()`.
        about: Keep only the units in which one of these words or phrases occurs. `*` is a wildcard.
        language: Whose stopwords and stemmer to use, or None for neither. By default that of the
            texts, as in `classify()`.
        stopwords: Your own list, in place of the language's.
        stem: False counts words, where by default their stems are counted.
        remove: Further words, stems or entities to leave out. `*` is a wildcard.
        k: The number of topics to fit, by default 20.
        seed: The seed of that fit. By default one is drawn, and kept in the context's `settings`.
        entities: A table with the columns doc_id and entity, or what `entity_mentions()` takes: a
            spaCy model, its name or a function. By default spaCy's small English model.
        merge: A dictionary whose keys replace the entities that their patterns match as a whole.
        min_docfreq: Leave out the entities that fewer units mention.
        dictionary: A dictionary whose keys are the attributes.

    >>> texts = ps.corpus({"a": "Taxes, taxes and war.", "b": "The wars of a war economy."})
    >>> ps.formal_context(texts, top=2).to_pandas()
         tax   war  economi
    a   True  True    False
    b  False  True     True
    """
    chosen = given(locals())
    data, entities = from_foreign(x), from_foreign(entities)
    if kind != "entities" and has_topics_by_unit(data):
        data = unit_topics(data)
    kind = checked_kind(data, chosen)
    has_topics, has_entities = kind in WITH_TOPICS, kind in WITH_ENTITIES
    fits_topics = has_topics and not isinstance(data, UnitTopics)
    check.unused("unless topics are fitted", seed=is_chosen(seed) and not fits_topics)
    if top is not None or kind in ("keywords", "stems"):
        top = check.integer("top", PAPER_STEMS if top is None else top, 1)
    if threshold is not None:
        is_count = isinstance(data, Corpus) and not has_topics
        threshold = (check.integer if is_count else check.number)("threshold", threshold, 0)
    least = 1 if min_docfreq is None else check.integer("min_docfreq", min_docfreq, 1)
    k = PAPER_TOPICS if k is None else check.integer("k", k, 2, MAX_TOPICS)
    removed = [] if remove is None else check.texts("remove", remove)
    merged = merge_keys(merge)
    settings: dict[str, Any] = {"kind": kind, "top": top, "threshold": threshold}
    settings |= {"min_docfreq": min_docfreq, "remove": ", ".join(removed) or None}
    cleaning: dict[str, Any] = {"stopwords": stopwords, "stem": stem}
    check.flags(stem=stem is None or stem)
    settings |= {
        "stem": stem,
        "stopwords": None if stopwords is None else "own",
        **recorded(subset),
    }

    # A corpus first becomes a dfm or a model, and a table of mentions if the kind needs one.
    if isinstance(data, Corpus):
        data = subset_of(data, subset)
        if has_entities:
            entities = DEFAULT_MODEL if entities is None else entities
            settings["entities"] = entities if isinstance(entities, str) else None
            data, unit, entities = _with_mentions(data, unit, about, entities)
        else:
            unit = unit or usual_unit(data, "documents")
            data = mentioning(cut(data, unit), about)
        settings["unit"] = unit
        settings["about"] = None if about is None else ", ".join(check.texts("about", about))
        if kind in ("keywords", "stems") or has_topics:
            settings["language"] = language = language_of(data, language)
            if kind == "keywords":
                counts = keywords(data, language, removed, **cleaning).above(threshold or 0)
                return counts.highest(top or PAPER_STEMS).context(settings)
            data = stems(data, language, removed, **cleaning)
    elif kind == "stems":
        settings["language"] = language = language_of(data, language)
        counts = Counts.of_dfm(data).stemmed(language, removed, **cleaning)
        return counts.above(threshold or 0).highest(top or PAPER_STEMS).context(settings)
    elif kind == "entity_topics":
        _check_mentions(entities, data.documents.name_index)
    elif kind == "entities":
        entities = data

    by_document = False
    if fits_topics:
        data = unit_topics(textmodel_lda(data, k, seed=seed))
    elif kind == "topics":  # a sentence with one topic would make no lattice
        unit = unit or ("rows" if data.scale == "shares" else "documents")
        by_document = check.choice("unit, for a model,", unit, ["documents", "rows"]) == "documents"
    named = None
    if has_entities:
        named = mention_counts(entities, _units(data), merged, removed).in_at_least(least)
    if has_topics:
        k = len(data.topic.cat.categories)
        settings |= {"k": k, "seed": getattr(data.model, "seed", None)}
        counts = Counts.of_topics(data, by_document=by_document)
        counts = counts if named is None else counts.pooled(named)
        share = threshold is None or 0 < threshold < 1
        settings["threshold"] = 1 / max(k, 2) if threshold is None else threshold
        counts = counts.above(settings["threshold"], share=share)
    elif named is not None:
        counts = named.above(threshold or 0).in_at_least(1)
    else:
        data = _keys(data, check_dictionary(dictionary)) if kind == "dictionary" else data
        boolean = threshold is None and top is None
        counts = (
            Counts.of_dfm(data) if isinstance(data, Dfm) else Counts.of_table(data, boolean=boolean)
        )
        counts = counts.above(threshold or 0)
        counts = counts if top is None else counts.highest(top)
    return counts.context(settings)


def as_context(x: Any) -> FormalContext:
    """Take a context as it is, and make one of anything else."""
    return x if isinstance(x, FormalContext) else formal_context(x)


def given(options: dict[str, Any]) -> dict[str, Any]:
    """Return those options of `formal_context()` that differ from their defaults."""
    return {
        name: value
        for name, value in options.items()
        if (not is_auto(value) if name == "language" else value is not None)
    }


def checked_kind(x: object, chosen: dict[str, Any]) -> Any:
    """Return the kind of context, once it is known to suit the input and the options."""
    kinds = next((kinds for source, kinds in _OPTIONS.items() if isinstance(x, source)), None)
    if kinds is None:
        raise TypeError(
            "a context is made of a corpus, a dfm, a boolean DataFrame or a fitted model, got "
            f"{check.shown(x)}: call corpus(), dfm() or pd.DataFrame() first"
        )
    kind = "dictionary" if "dictionary" in chosen.keys() & kinds else next(iter(kinds))
    if "kind" in chosen:
        choices = [name for name in kinds if name]
        kind = check.choice(f"kind, for a {type(x).__name__},", chosen["kind"], choices)
    if name := min(chosen.keys() - {"x", "kind", "threshold", "seed", *kinds[kind]}, default=""):
        takers = [other for other, options in kinds.items() if other and name in options]
        raise TypeError(
            worded(t"{arg(name)} applies only where {arg('kind')} is {' or '.join(takers)}")
            if takers
            else f"{name} does not apply to a {type(x).__name__}: pass a corpus, or leave it out"
        )
    return kind


def _keys(x: Corpus | Dfm, dictionary: Dictionary) -> Dfm:
    if isinstance(x, Dfm):
        return dfm_lookup(x, dictionary)
    keys = tokens_lookup(tokens(x), cut_like_texts(dictionary, remove_punct=False))
    return dfm(keys, tolower=False)


def _with_mentions(
    x: Corpus, unit: Unit | None, about: Any, entities: Any
) -> tuple[Corpus, Unit, pd.DataFrame]:
    """Return the units, their name and their mentions. A table's doc_id may settle the unit."""
    is_table = isinstance(entities, pd.DataFrame)
    whole = (
        is_table
        and len(entities)
        and mentioned_documents(entities).isin(x.documents.name_index).all()
    )
    unit = unit or usual_unit(x, "documents" if whole else "paragraphs")
    units = cut(x, unit)
    if is_table:
        _check_mentions(entities, units.documents.name_index)
    units = mentioning(units, about)
    return units, unit, entities if is_table else entity_mentions(units, entities, unit="rows")


def _check_mentions(mentions: object, names: "pd.Index[str]") -> None:
    table = check.instance("entities", mentions, pd.DataFrame, "make one with entity_mentions()")
    if len(unknown := mentioned_documents(table).difference(names)):
        raise ValueError(
            f"the mentions name {listing(unknown, 3)}, but the texts are {listing(names, 3)}: "
            "use the same texts and the same unit for both"
        )


def _units(x: Corpus | UnitTopics | pd.DataFrame) -> "pd.Index[str]":
    if isinstance(x, pd.DataFrame):
        return mentioned_documents(x).unique()
    return x.documents.name_index
