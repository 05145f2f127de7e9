"""scale_texts(): from texts to positions on one scale."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any, Literal

import numpy as np
import pandas as pd

from polisemi._corpus.create import corpus
from polisemi._corpus.object import Corpus
from polisemi._dfm.group import dfm_group
from polisemi._dfm.object import Dfm
from polisemi._dfm.select import dfm_remove
from polisemi._dfm.trim import dfm_trim
from polisemi.compute.arrays import Floats
from polisemi.frames.foreign import from_foreign
from polisemi.interface import check
from polisemi.interface.calls import public
from polisemi.interface.messages import arg, listing, plural, warn, worded
from polisemi.interface.types import OneOrMore, Subset
from polisemi.methods.positions.anchors import (
    Anchors,
    as_patterns,
    found_among,
    phrases_of,
    reference_scores,
    seed_matches,
    seed_scores,
)
from polisemi.methods.positions.result import ScaledTexts, word_table
from polisemi.methods.prepare import (
    Prepared,
    Unit,
    Words,
    prepare_texts,
    recorded,
    subset_of,
    symbols_in,
)
from polisemi.methods.unit_positions import CONTEXT
from polisemi.methods.unit_table import HasTopics, UnitTopics, has_topic, laid_out, unit_topics
from polisemi.models.kinds import ScalingModel
from polisemi.models.lss.fit import textmodel_lss
from polisemi.models.lss.polarity import as_textmodel_lss
from polisemi.models.wordfish.fit import textmodel_wordfish
from polisemi.models.wordscores.fit import textmodel_wordscores
from polisemi.objects.documents import Documents
from polisemi.patterns.dictionary import Dictionary
from polisemi.stats.confusion import Labelling
from polisemi.text import strings

type Method = Literal["wordfish", "wordscores", "lss", "counts"]

_DIMENSIONS = 300  # of LSS, as in R, unless there are few words or units
_FEWEST = 3  # documents, of which wordfish would put two at the same places whatever they say


@public
def scale_texts(
    x: Corpus | HasTopics,
    model: Method | ScalingModel | None = None,
    *,
    seeds: Dictionary | dict[str, list[str]] | Anchors | None = None,
    reference: Anchors | str | None = None,
    poles: Sequence[str] | None = None,
    topic: OneOrMore[str] | None = None,
    subset: Subset = None,
    unit: Unit | None = None,
    language: str | None = "auto",
    stopwords: Words | None = None,
    remove: Words | None = None,
    stem: bool = False,
    min_termfreq: int | None = None,
) -> ScaledTexts:
    """Clean texts and place each document on one scale. The command is `polisemi scale`.

    No model tells what its scale measures. Read `report_positions()`, and check the result with
    `validation_sheet()` before you publish it.

    Args:
        x: A corpus, the result of `classify()`, or a table of units with their topics and texts.
        model: By default "counts", the mean polarity of a document's seed words, if there are
            `seeds`, "wordscores" with a `reference`, and else "wordfish". "lss" takes seeds too.
            Or a fitted model, whose texts were cleaned in the same way.
        seeds: A dictionary with a key for each pole, or each word's polarity, such as 1 and -1.
        reference: Known scores, by the names of their documents, or the docvar that has them.
        poles: The lower and the upper of two keys of `seeds`, of which by default the first is the
            upper. For wordfish two documents, by default the first and the last in the alphabet.
        topic: Scale only the units that have this topic, or one of these. The docvar "salience" is
            then their share of their document's units.
        unit: The passages to quote, to score and to fit LSS to. By default sentences, or the units
            of `x` if it is cut up already.
        language: With `subset`, `stopwords`, `remove`, `stem` and `min_termfreq`, as in
            `prepare_texts()`.

    >>> texts = ps.corpus(["Free the markets.", "Help the poor. Back unions and markets."])
    >>> poles = {"market": ["market*"], "state": ["union*", "poor"]}
    >>> ps.scale_texts(texts, seeds=poles, language="en").documents["position"].round(2).tolist()
    [1.0, -0.33]
    """
    name = _method(model, seeds, reference, poles)
    given = x if isinstance(x, Corpus) else _units(x)
    texts = subset_of(_texts(given, topic), subset)
    scores = None if seeds is None else seed_scores(seeds, poles)
    is_cut = len(texts.documents.id_levels) < len(texts)
    if is_cut and unit in ("sentences", "paragraphs") and not isinstance(x, Corpus):
        raise ValueError(worded(t"the units are cut up already: leave out {arg('unit')}"))
    phrases = None if scores is None else as_patterns(scores)
    if isinstance(model, ScalingModel):
        phrases = phrases_of(list(model.word_weights().index), stem)
    prepared = prepare_texts(
        texts,
        phrases,
        unit=unit or ("rows" if is_cut else "sentences"),
        language=language,
        stopwords=stopwords,
        remove=remove,
        stem=stem,
        # Where the words are given, a rare one is as good as any.
        min_termfreq=1 if min_termfreq is None and name in ("counts", "fitted") else min_termfreq,
    )
    settings: dict[str, Any] = {"model": name, **prepared.settings, **recorded(subset)}
    settings |= {} if topic is None else {"topic": check.texts("topic", topic)}
    if name != "fitted" and (symbols := symbols_in(prepared.dfm.features)):
        prepared = replace(prepared, dfm=dfm_remove(prepared.dfm, symbols, valuetype="fixed"))
        settings["symbols"] = symbols
    whole = dfm_group(prepared.dfm)
    known = None if reference is None else reference_scores(reference, whole.documents)
    if isinstance(model, ScalingModel):
        fitted = model
    elif scores is not None:
        fitted, settings["seed_words"] = _from_seeds(name, scores, prepared), scores
    elif known is not None:
        fitted = textmodel_wordscores(whole, known.to_numpy())
        settings["reference_scores"] = known.dropna().to_dict()
    else:
        fitted, settings["poles"] = _wordfish(whole, poles)
        settings["min_docfreq"] = 2
    has_gaps = isinstance(given, UnitTopics) and topic is not None and settings["unit"] == "rows"
    context = _neighbours(prepared.units, given) if has_gaps else {}
    return _result(fitted, prepared, whole, known, settings, context)


def _method(model: Any, seeds: Any, reference: Any, poles: Any) -> str:
    """Return the model's name, if it has what it needs and nothing else."""
    given = {"seeds": seeds is not None, "reference": reference is not None}
    if model is None:
        model = "counts" if given["seeds"] else "wordscores" if given["reference"] else "wordfish"
    name = "fitted" if isinstance(model, ScalingModel) else check.choice("model", model, Method)
    needed = {"counts": "seeds", "lss": "seeds", "wordscores": "reference"}.get(name)
    if needed and not given.pop(needed):
        raise ValueError(worded(t"{arg('model', name)} needs {arg(needed)}"))
    given["poles"] = poles is not None and name in ("wordscores", "fitted")
    check.unused("with a fitted model" if name == "fitted" else f"with {name}", **given)
    if poles is not None and len(check.texts("poles", poles)) != 2:
        raise ValueError(f"poles must be two names, the lower first, got {check.shown(poles)}")
    return name


def _units(x: Any) -> UnitTopics:
    if isinstance(x := from_foreign(x), Labelling) or "topic" in getattr(x, "columns", ()):
        return unit_topics(x)
    raise TypeError(
        "x must be a corpus, the result of classify() or a table of units with their topics, got "
        f"{check.shown(x)}: make a corpus of the texts with corpus()"
    )


def _texts(x: Corpus | UnitTopics, topic: Any) -> Corpus:
    """Return the texts of the units that have the topic, which keep their places in documents."""
    if isinstance(x, Corpus):
        check.unused("with a corpus: pass the result of classify()", topic=topic is not None)
        return x
    if (units := x).texts is None:
        raise ValueError("x has no texts: pass the result of classify(), or a table with them")
    documents = replace(units.documents, labels=None)
    texts = replace(corpus(strings.to_column(units.texts)), documents=documents)
    if topic is None:
        return texts
    is_kept = has_topic(units.topic, topic).to_numpy()
    if not is_kept.any():
        raise ValueError(f"no unit has the topic {listing(check.texts('topic', topic))}")
    codes = documents.id_codes
    shares = np.bincount(codes, is_kept) / np.bincount(codes).clip(1)
    if len(documents.id_levels) == len(documents):  # then each is all of the topic
        return texts[is_kept]
    if len(lost := np.setdiff1d(codes, codes[is_kept])):
        names = listing(documents.id_levels.take(lost).to_pylist(), 3)
        warn(f"left out {plural(len(lost), 'document')} with no unit of the topic: {names}")
    variables = documents.variables.rename(columns={"salience": "salience_input"})
    documents = replace(documents, variables=variables.assign(salience=shares[codes]))
    return replace(texts, documents=documents)[is_kept]


def _neighbours(kept: Corpus, among: Any) -> dict[str, Any]:
    """Return the texts on each side of the kept units, for a coder to read them in context."""
    texts = pd.Series(strings.to_column(among.texts), _places(among.documents, 0))
    texts = texts[~texts.index.duplicated()]
    return {
        name: texts.reindex(_places(kept.documents, step), fill_value="")
        for step, name in CONTEXT.items()
    }


def _places(documents: Documents, step: int) -> pd.MultiIndex:
    return pd.MultiIndex.from_arrays([documents.docid, documents.segments + step])


def _from_seeds(name: str, scores: dict[str, float], prepared: Prepared) -> ScalingModel:
    matches, x = seed_matches(scores, prepared), prepared.dfm
    polarity = matches.index.to_series().map(scores)
    if name == "counts":
        return as_textmodel_lss(polarity.groupby(matches.to_numpy()).mean())
    # As in LSX, the words that one pattern matches share its weight.
    shared = polarity / matches.groupby(level=0).transform("size")
    dimensions = max(min(_DIMENSIONS, min(x.shape) // 2), 1)
    seeds = shared.groupby(matches.to_numpy()).sum()
    return textmodel_lss(x, seeds, k=dimensions, include_data=True, group_data=True)


def _wordfish(whole: Dfm, poles: Sequence[str] | None) -> tuple[ScalingModel, list[str]]:
    """A word of one document tells nothing of the others, and would pull that one to an end."""
    shared = dfm_trim(whole, min_docfreq=2)
    shared = shared[shared.row_sums() > 0]
    if len(names := sorted(shared.documents.name_index)) < _FEWEST:
        raise ValueError(f"wordfish needs {_FEWEST} documents that share words, got {len(names)}")
    ends = found_among("poles", poles or [names[0], names[-1]], names, "document with words")
    return textmodel_wordfish(shared, dir=ends), ends


def _result(
    model: ScalingModel,
    prepared: Prepared,
    whole: Dfm,
    known: "pd.Series[float] | None",
    settings: dict[str, Any],
    context: dict[str, Any],
) -> ScaledTexts:
    words, names = word_table(model, whole), whole.documents.name_index
    if "poles" in settings:  # wordfish has placed them in fitting
        placed = model.positions().set_axis(model.data.documents.name_index).reindex(names)
    else:
        placed = model.positions(whole).set_axis(names)
    if len(lost := names[placed["position"].isna()]):
        warn(
            f"no position for {plural(len(lost), 'document')} with none of the model's words: "
            f"{listing(lost, 3)}"
        )
    if known is not None:  # which would lie far outside the others, having taught the model
        placed = placed.mask(known.notna(), axis=0).assign(reference=known)
    units = replace(prepared.units.documents, labels=None)
    rows = names.get_indexer(strings.to_index(units.id_levels))[units.id_codes]
    own = {
        "text": strings.to_column(prepared.units.texts),
        "position": placed["position"].to_numpy()[rows],
        "lean": _lean(prepared.dfm, words),
    }
    placed["error"] = placed["error"].where(placed["error"] > 0)  # a few words agree by chance
    placed["words"] = whole.match_features(list(words["word"])).row_sums().astype(np.int64)
    placed["n"] = np.bincount(rows, minlength=len(names))
    documents = laid_out(whole.documents, dict(placed.items())).drop(columns="segment")
    table = laid_out(units, own | context).reset_index(drop=True)
    return ScaledTexts(table, model, documents.reset_index(drop=True), words, settings)


def _lean(x: Dfm, words: pd.DataFrame) -> Floats:
    """Return how far each unit's words pull, over the root of their number, as a z-score would."""
    gaps = (words["pull"] / np.sqrt(words["frequency"])).set_axis(words["word"])
    lean = x.matrix @ gaps.reindex(x.features, fill_value=0).to_numpy()
    lean /= np.sqrt(x.row_sums().clip(1))
    return np.asarray(lean / (lean.std() or 1))
