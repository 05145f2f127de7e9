"""classify(): from texts and seed words to a topic for each sentence."""

from collections.abc import Sequence
from typing import Any, Literal

import polisemi as ps
from polisemi._corpus.object import Corpus
from polisemi._tokens.dictionary import dictionary as dictionary_of
from polisemi.interface import check
from polisemi.interface.calls import public
from polisemi.interface.messages import arg, listing, warn, worded
from polisemi.interface.types import Embeddings, Rng, Subset
from polisemi.methods.language import cut_like_texts, without_idle_forms
from polisemi.methods.prepare import Unit, Words, prepare_texts
from polisemi.methods.seeds.classification import (
    Classification,
    Classifier,
    classified,
    seed_counts,
)
from polisemi.methods.seeds.keyatm import seeded_keyatm
from polisemi.methods.seeds.words import seeds_of, topic_level, warn_of_absent, warn_of_shared
from polisemi.models.categorical import CategoricalModel
from polisemi.models.hmm.fit import ignored_keys, textmodel_seededhmm
from polisemi.models.newsmap.fit import textmodel_newsmap
from polisemi.patterns.dictionary import Dictionary, check_dictionary
from polisemi.rng.rstream import is_chosen

_WINDOW = 3
# The options that only the samplers take, with their defaults.
_SAMPLERS: dict[str, dict[str, Any]] = {
    "seededlda": {"max_iter": 2000, "rng": "gcc", "allow_unseeded": False},
    "keyatm": {"max_iter": 1500},
}
_LDA_TOPICS = 12  # in all, where residual topics take what the dictionary leaves out


type ModelName = Literal["seededhmm", "newsmap", "seededlda", "keyatm"]


@public
def classify(
    x: Corpus,
    dictionary: Dictionary,
    *,
    exhaustive: bool = False,
    ignore: str | Sequence[str] | None = None,
    model: ModelName | None = None,
    smooth: bool = False,
    window: int | None = None,
    embeddings: Embeddings = None,
    subset: Subset = None,
    unit: Unit = "sentences",
    language: str | None = "auto",
    stopwords: Words | None = None,
    remove: Words | None = None,
    stem: bool = False,
    min_termfreq: int | None = None,
    level: int | None = None,
    residual: int | None = None,
    max_iter: int | None = None,
    allow_unseeded: bool = False,
    seed: int | None = None,
    rng: Rng | None = None,
) -> Classification:
    """Return each sentence's topic, learnt from seed words, or a missing value where none fits.

    Punctuation and numbers are removed, the dictionary's phrases compounded, and stopwords and rare
    words removed, as in Watanabe and Zhou's study of UN speeches. `predict(result, corpus)`
    classifies more texts in the same way. The command is `polisemi classify`.

    Args:
        x: A corpus, or one from `partition()`, whose `topics` then stay in partitions.
        dictionary: Seed words for each topic. In a script without spaces, such as Japanese, they
            are cut into words as the texts are.
        exhaustive: Assume that every unit has one of the topics, as that study does.
        ignore: One or more keys whose seeds mark what is not wanted. Their units get no topic.
        model: "seededhmm", "newsmap", "seededlda" or "keyatm". By default the first, or with
            `smooth` the second. Unless `exhaustive`, all but the first keep only a topic's seeded
            and best units.
        smooth: Average the scores of neighbouring sentences, with `smooth_topics()`.
        window: How many sentences on each side `smooth` takes in, by default 3.
        embeddings: For the HMM, as in `textmodel_seededhmm()`.
        subset: With `stopwords`, `remove` and `stem`, as in `prepare_texts()`.
        unit: Classify "sentences", "paragraphs" or "documents", or the "rows" of `x` as they are.
        language: The language whose stopwords to remove, or None to remove none. "auto" tells it
            from the texts, and raises an error where that is unclear.
        min_termfreq: Drop rarer words. By default the paper's 10, lowered if that would lose over
            a tenth of the tokens, or all of a topic's seeds.
        level: The level of a nested dictionary whose keys are the topics. By default the first
            that has more than one key.
        residual: With `max_iter`, `allow_unseeded`, `seed` and `rng`, as in
            `textmodel_seededlda()`. keyATM takes `residual`, `max_iter` and `seed`, and the other
            models none. Unless `exhaustive`, there are by default enough residual topics to make
            12, or else 2, and they count as none.

    >>> texts = ps.corpus("The tax rose. The army won the war. Thank you for coming.")
    >>> seeds = ps.dictionary({"economy": "tax", "defense": "war"})
    >>> ps.classify(texts, seeds).topics.topic.tolist()
    ['economy', 'defense', nan]
    """
    if model != "seededlda" and seed is not None and not is_chosen(seed):
        # R's bridge lends every call its stream, and names its build.
        seed, rng = seed if model in _SAMPLERS else None, None
    lda: dict[str, Any] = {"residual": residual, "max_iter": max_iter, "rng": rng, "seed": seed}
    lda["allow_unseeded"] = allow_unseeded or None
    lda = {name: value for name, value in lda.items() if value is not None}
    model = _chosen_model(model, smooth, embeddings, lda)
    check.unused(worded(t"without {arg('smooth', True)}"), window=window is not None and not smooth)
    window = check.integer("window", _WINDOW if window is None else window, 1)
    dictionary = cut_like_texts(check_dictionary(dictionary))
    chosen, level = level is not None, topic_level(dictionary, level)
    keyed = dictionary.flat(level)
    ignored = ignored_keys(ignore, list(keyed))
    if ignored and not chosen and level == 1:
        _warn_if_wrapped(dictionary, ignored)
    if exhaustive and len(keyed) == 1 and not residual:
        warn(
            worded(
                t"with one topic, {arg('exhaustive', True)} gives it every unit: leave that out, "
                t"or add topics"
            )
        )
    prepared = prepare_texts(
        x,
        dictionary,
        subset=subset,
        unit=unit,
        language=language,
        stopwords=stopwords,
        remove=remove,
        stem=stem,
        min_termfreq=min_termfreq,
        must_occur=None if model == "newsmap" else keyed,
    )
    dictionary = without_idle_forms(dictionary, prepared.vocabulary)
    settings = {"model": model, "smooth": window * smooth, **prepared.settings, "level": level}
    settings |= {"exhaustive": exhaustive, "ignore": ignored}
    warn_of_shared(seeds_of(dictionary, level))
    counts = seed_counts(prepared, dictionary, settings)
    if model != "seededlda":  # which names them itself
        warn_of_absent(counts.coverage.seed[counts.coverage.coverage == 0], "seed")

    fitted: CategoricalModel
    if model in _SAMPLERS:
        seeds, levels = dictionary, level
        occurs = counts.coverage.groupby("topic")["coverage"].any()
        if idle := [key for key in ignored if not occurs.get(key)]:  # with nothing to ignore
            keyed = {key: words for key, words in dictionary.flat(level).items() if key not in idle}
            seeds, levels = dictionary_of(keyed), 1
        if stem:
            seeds, levels = dictionary_of(prepared.as_counted(seeds.flat(levels))), 1
        others = 0 if exhaustive else max(_LDA_TOPICS - len(keyed), 2)
        lda = {"residual": others, **_SAMPLERS[model], **lda}
        name = "(none) " if lda["residual"] and not exhaustive else "other"  # which may be a key
        if model == "keyatm":  # where a fitted prior lets one broad topic win most short units
            lda["estimate_alpha"] = exhaustive
        fit: Any = ps.textmodel_seededlda if model == "seededlda" else seeded_keyatm
        fitted = sampled = fit(prepared.dfm, seeds, levels=levels, residual_name=name, **lda)
        settings |= lda | {"seed": sampled.seed}
        if model == "keyatm" and not exhaustive:  # so that its prior alone gives no unit a topic
            settings["least_score"] = 1 / sampled.k
    elif model == "newsmap":
        fitted = textmodel_newsmap(prepared.dfm, counts.hits)
    else:
        fitted = textmodel_seededhmm(
            prepared.dfm,
            counts.hits,
            exhaustive=exhaustive,
            ignore=ignored,
            embeddings=embeddings,
            texts=None if embeddings is None else prepared.units,
        )
        settings |= {"stickiness": fitted.stickiness, "embeddings": fitted.embeddings}
    return classified(Classifier(fitted, dictionary, settings), prepared, counts, fitted)


def _warn_if_wrapped(dictionary: Dictionary, ignored: list[str]) -> None:
    wanted = [entry for key, entry in dictionary.root.children.items() if key not in ignored]
    if len(wanted) == 1 and len(below := wanted[0].children) > 1:
        warn(
            f"one top key is not ignored, so there is one topic: to tell {listing(below)} apart, "
            "list them beside the ignored keys"
        )


def _chosen_model(
    model: ModelName | None, smooth: bool, embeddings: Any, lda: dict[str, Any]
) -> ModelName:
    if model is None:
        model = "newsmap" if smooth else "seededhmm"
    if smooth and model == "seededhmm":
        raise ValueError(worded(t"the HMM learns its own context: leave out {arg('smooth', True)}"))
    if embeddings is not None and model != "seededhmm":
        raise ValueError(f"only the HMM uses embeddings, and the model is {model}: leave them out")
    taken = {"residual", "seed", *_SAMPLERS[model]} if model in _SAMPLERS else set()
    unused = {name: name not in taken for name in lda}
    check.unused(worded(t"without {arg('model', 'seededlda')}"), **unused)
    return model
