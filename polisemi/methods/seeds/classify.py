"""classify(): from texts and seed words to a topic for each sentence."""

from typing import Any

from polisemi._corpus.object import Corpus
from polisemi._dfm.create import dfm
from polisemi._tokens.lookup import tokens_lookup
from polisemi.core import check
from polisemi.core.calls import public
from polisemi.methods.language import cut_like_texts, without_idle_forms
from polisemi.methods.prepare import prepare
from polisemi.methods.seeds.classification import (
    Classification,
    Classifier,
    classified,
    coverage_table,
    scored,
)
from polisemi.methods.seeds.words import seeds_of, warn_of_absent, warn_of_shared
from polisemi.models.base import Model
from polisemi.models.hmm.fit import textmodel_seededhmm
from polisemi.models.newsmap.fit import textmodel_newsmap
from polisemi.patterns.dictionary import Dictionary, check_dictionary


@public
def classify(
    x: Corpus,
    dictionary: Dictionary,
    *,
    model: str | None = None,
    smooth: bool = False,
    window: int = 3,
    embeddings: Any = None,
    unit: str = "sentences",
    language: str | None = "auto",
    min_termfreq: int | None = None,
    level: int = 1,
    residual: int = 0,
    max_iter: int = 2000,
    allow_unseeded: bool = False,
    seed: int | None = None,
    rng: str = "gcc",
) -> Classification:
    """Return a topic for each sentence, learnt from seed words. The command is `polisemi classify`.

    Punctuation and numbers are removed, the dictionary's phrases compounded, and stopwords and rare
    words removed, as in Watanabe and Zhou's study of UN speeches. `predict(result, corpus)`
    classifies more texts in the same way.

    Args:
        x: A corpus, or one from `partition()`, whose `topics` then stay in partitions.
        dictionary: Seed words for each topic. In a script without spaces, such as Japanese, they
            are cut into words as the texts are.
        model: "seededhmm", "newsmap" or "seededlda". By default the first, or with `smooth` the
            second, which makes it the method of that study.
        smooth: Average the scores of neighbouring sentences, with `smooth_topics()`.
        window: How many sentences on each side `smooth` takes in.
        embeddings: For the HMM, as in `textmodel_seededhmm()`.
        unit: Classify "sentences", "paragraphs" or "documents", or the "rows" of `x` as they are.
        language: The language whose stopwords to remove, or None to remove none. "auto" tells it
            from the texts, and raises an error where that is unclear.
        min_termfreq: Drop rarer words. By default the paper's 10, lowered if that would lose over
            a tenth of the tokens, or all of a topic's seeds.
        level: The level of a nested dictionary whose keys are the topics.
        residual: With `max_iter`, `allow_unseeded`, `seed` and `rng`, as in
            `textmodel_seededlda()`. The other models have no use for them.

    >>> texts = ps.corpus("The tax rose. The army won the war. A tax hurts the budget.")
    >>> seeds = ps.dictionary({"economy": "tax", "defense": "war"})
    >>> ps.classify(texts, seeds).topics.topic.tolist()
    ['economy', 'defense', 'economy']
    """
    model = _chosen_model(model, smooth, embeddings)
    window = check.integer("window", window, 1)
    dictionary = cut_like_texts(check_dictionary(dictionary))
    keyed = dictionary.flat(check.integer("level", level, 1))
    if not keyed:
        raise ValueError(f"the dictionary has no keys at level {level}: choose a lower level")
    prepared = prepare(
        x,
        dictionary,
        unit=unit,
        language=language,
        min_termfreq=min_termfreq,
        must_occur=None if model == "newsmap" else keyed,
    )
    dictionary = without_idle_forms(dictionary, prepared.vocabulary)
    settings = {"model": model, "smooth": window * smooth, **prepared.settings, "level": level}
    warn_of_shared(seeds_of(dictionary, level))
    coverage = coverage_table(prepared, dictionary, level)

    fitted: Model
    if model == "seededlda":
        from polisemi.models.lda.seeded import textmodel_seededlda  # which loads numba

        options: dict[str, Any] = {"residual": residual, "max_iter": max_iter, "rng": rng}
        options["allow_unseeded"] = allow_unseeded
        fitted = textmodel_seededlda(prepared.dfm, dictionary, levels=level, seed=seed, **options)
        settings |= options | {"seed": fitted.seed}
    else:
        warn_of_absent(coverage.seed[coverage.coverage == 0], "seed")
        y = dfm(tokens_lookup(prepared.tokens, dictionary, levels=level), tolower=False)
        if model == "newsmap":
            fitted = textmodel_newsmap(prepared.dfm, y)
        else:
            texts = None if embeddings is None else prepared.units
            fitted = textmodel_seededhmm(prepared.dfm, y, embeddings=embeddings, texts=texts)
            settings |= {"stickiness": fitted.stickiness, "embeddings": fitted.embeddings}
    return classified(Classifier(fitted, dictionary, settings), prepared, coverage, *scored(fitted))


def _chosen_model(model: str | None, smooth: bool, embeddings: Any) -> str:
    check.flags(smooth=smooth)
    if model is None:
        model = "newsmap" if smooth else "seededhmm"
    check.choice("model", model, ["seededhmm", "newsmap", "seededlda"])
    if smooth and model == "seededhmm":
        raise ValueError("the HMM learns its own context: leave out smooth=True")
    if embeddings is not None and model != "seededhmm":
        raise ValueError(f"only the HMM uses embeddings, and the model is {model}: leave them out")
    return model
