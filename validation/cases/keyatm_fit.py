"""Fitting keyATM and weighted LDA, draw for draw."""

import atexit
import tempfile
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

import polisemi as ps
from validation.chain import BOTH, Difference, R, each


def _flat(value: Any) -> Any:
    parts = value if isinstance(value, list) else [value]
    return np.hstack([np.asarray(part, float).ravel("F") for part in parts]).tolist()


def _values(x: Any) -> dict[str, Any]:
    draws, kept = dict(x.values_iter), x.kept_values
    tables = {"model_fit": x.model_fit, "pi": x.pi, "alpha_iter": draws.pop("alpha_iter", None)}
    numbers = {name: getattr(x, name) for name in ("theta", "phi", "topic_counts", "doc_lens")}
    numbers |= draws | {n: kept[n] for n in ("doc_index_used", "W", "Z", "S") if n in kept}
    numbers |= x.priors | {"word_counts": x.word_counts}
    numbers["design"] = kept.get("model_settings", {}).get("covariates_data_use")
    numbers |= {name: value for name, value in x.options.items() if not isinstance(value, str)}
    return (
        {"topics": x.phi.index.tolist(), "vocab": x.vocab}
        | {name: table for name, table in tables.items() if table is not None}
        | {name: _flat(value) for name, value in numbers.items() if value is not None}
    )


def _resumed(docs: Any, name: str, *arguments: Any, options: Any, **others: Any) -> Any:
    with tempfile.TemporaryDirectory() as folder:
        others["options"] = options | {"resume": Path(folder) / "fit.rds"}
        getattr(ps, name)(docs, *arguments, **others)
        return getattr(ps, name)(docs, *arguments, **others)


def _file(text: str, encoding: str) -> Path:
    path = Path(_folder().name) / f"{encoding}.txt"
    path.write_text(f"{text}\n", encoding)
    return path


@cache
def _folder() -> tempfile.TemporaryDirectory[str]:
    atexit.register((folder := tempfile.TemporaryDirectory()).cleanup)
    return folder


HELPERS = {
    "keyatm_values": _values,
    "keyatm_resumed": _resumed,
    "keyatm_file": _file,
    "keyatm_matrix": lambda x: x.to_numpy(),
    "keyatm_words": lambda docs: [" ".join(words) for words in docs["W_raw"]],
    "keyatm_states_used": lambda x: len(set(x.values_iter["R_iter_last"])),
    "keyatm_topics_used": lambda x: bool((x.topic_counts > 0).sum() > 2),
}

_WORDS = ["tax", "wages", "jobs", "budget", "trade", "war", "army", "navy", "peace", "treaty"]
_WORDS += ["school", "nurse", "court", "vote"]
_TEXTS = [
    " ".join(_WORDS[(5 * d + i * i % (3 + d % 4) + i // 9) % 14] for i in range(14 + 7 * d % 23))
    for d in range(12)
]
COUNTS = R.tokens(_TEXTS).dfm()
DOCS = COUNTS.keyATM_read()
WITH_EMPTY = R.tokens([*_TEXTS[:4], "", *_TEXTS[5:]]).dfm().keyATM_read()
KEYWORDS = {"economy": ["tax", "wages"], "defense": ["war", "army", "navy"]}
SHARED = {"economy": ["tax", "war", "tax"], "defense": ["war", "army"], "law": ["court"]}
SHORT = {"seed": 7, "iterations": 12}
STORING = SHORT | {"store_theta": True, "thinning": 8, "llk_per": 3}
_PARTY = list("abcabcaabbcc")
_YEARS = [1990, 1990, 1991, 1993, 1993, 1993, 1996, 1997, 1997, 2000, 2001, 2001]
_NUMBERS = {"size": [year % 7 / 3 for year in _YEARS], "new": [0, 1] * 6}
_DATA = R.frame({"party": R.factor(_PARTY, list("abc")), "year": _YEARS, "side": list("lr") * 6})
COVARIATES = {"covariates_data": _DATA, "covariates_formula": R.formula("~ party + year + side")}
_SMALL = COVARIATES | {"covariates_formula": R.formula("~ party * I(year > 1995)")}
_UNSCALED = {"covariates_data": R.frame(_NUMBERS), "covariates_formula": R.formula("~ size + new")}
_YEAR = {"covariates_data": R.frame({"year": _YEARS}), "covariates_formula": R.formula("~ year")}
_COUNT = _YEAR | {"covariates_formula": R.formula("~ I(year - 1984)")}
DYNAMIC = {"time_index": [1, 1, 2, 3, 3, 3, 4, 5, 5, 6, 7, 7], "num_states": 3}
_LONG_PERIODS = {"time_index": [1 + i // 80 for i in range(560)], "num_states": 7}
_ETAS = {"eta_1": 2.0, "eta_2": 0.5, "eta_1_regular": 1.5, "eta_2_regular": 3.0}
_GAMMA = R.frame({"a": [2.0, 0.5, 1.0], "b": [1.0, 3.0, 1.0]}).keyatm_matrix()
_WEIGHTS = ("information-theory-normalized", "inv-freq", "inv-freq-normalized")


def _keyatm(
    model: str = "base",
    docs: Any = DOCS,
    others: int = 1,
    keywords: Any = KEYWORDS,
    options: Any = SHORT,
    **arguments: Any,
) -> Any:
    return docs.keyATM(model, others, keywords, options=options, **arguments).keyatm_values()


def _lda(model: str = "base", k: int = 3, options: Any = SHORT, **arguments: Any) -> Any:
    return DOCS.weightedLDA(model, k, options=options, **arguments).keyatm_values()


CASES = [
    COUNTS.keyATM_read(check=BOTH, keep_docnames=True).field(each("doc_index", "docnames")),
    WITH_EMPTY.field(each("doc_index", "wd_names")),
    COUNTS.keyATM_read(split=0.3, seed=1).keyatm_words(),
    COUNTS.keyATM_read(split=0.3, seed=1).field("W_split").keyatm_words(),
    R.frame({"text": _TEXTS[:2]}).keyATM_read().keyatm_words(),
    R.keyatm_file("café tax", "UTF-8").keyATM_read().keyatm_words(),
    R.keyatm_file("café tax", "latin1").keyATM_read(encoding="latin1").keyatm_words(),
    _keyatm(options=STORING | {"store_pi": True, "verbose": True}, keep=["W", "Z", "S"]),
    _keyatm(keywords=each(SHARED, list(KEYWORDS.values())), others=0),
    _keyatm(keywords=SHARED, options=SHORT | {"parallel_init": True}),
    _keyatm(docs=R.frame({"text": _TEXTS}).keyATM_read(), keep="W"),
    _keyatm(options={"iterations": 12}, seed=3),
    _keyatm(options=each(*(SHORT | {"weights_type": kind} for kind in _WEIGHTS))),
    _keyatm(options=SHORT | {"use_weights": False, "estimate_alpha": False, "prune": False}),
    _keyatm(
        priors={"beta": 0.7, "beta_s": 0.3, "alpha": [0.2, 1.0, 3.0], "gamma": _GAMMA} | _ETAS,
        model_settings={"slice_min": 0.1, "slice_max": 5.0},
    ),
    _keyatm("covariates", WITH_EMPTY, model_settings=COVARIATES, options=STORING),
    _keyatm(
        "covariates",
        model_settings=each(
            COVARIATES | {"standardize": "all", "mh_use": True, "covariates_model": "DirMulti"},
            _SMALL | {"standardize": "none", "slice_min": -1.0, "slice_max": 2.0},
            _UNSCALED,
            _COUNT | {"mh_use": True},
            _COUNT | {"slice_min": -0.5, "slice_max": 0.5},
            {"covariates_data": R.frame(_NUMBERS)},
        ),
        options=SHORT | {"slice_shape": 0.8},
    ),
    _keyatm("dynamic", WITH_EMPTY, model_settings=DYNAMIC, options=STORING),
    _keyatm(
        "dynamic",
        model_settings=each(DYNAMIC | {"num_states": 1}, DYNAMIC | {"num_states": 7}),
        options=SHORT | {"store_transition_matrix": True},
        priors=_ETAS,
    ),
    _lda(priors={"beta": 0.5} | _ETAS, options=STORING, keep="Z"),
    _lda(k=9, options={"iterations": 2, "parallel_init": True}, priors={"beta": 5.0}, seed=3),
    _lda("covariates", model_settings=COVARIATES),
    _lda("dynamic", model_settings=DYNAMIC),
    DOCS.keyatm_resumed("weightedLDA", "base", 3, options=STORING).keyatm_values(),
    *(
        DOCS.keyatm_resumed(
            "keyATM", model, 1, KEYWORDS, model_settings=settings, options=SHORT
        ).keyatm_values()
        for model, settings in (("covariates", COVARIATES), ("dynamic", DYNAMIC))
    ),
]

_ABSENT = KEYWORDS | {"economy": ["tax", "zebra", "wages"]}
ERRORS = [
    COUNTS.keyATM_read(split=1),
    _keyatm(keywords=_ABSENT, options=SHORT | {"prune": False}),
    _keyatm(keywords={"none": ["zebra"]}),
    _keyatm(options=SHORT | {"iteration": 3}),
    _keyatm(priors={"alpha": [1.0, 1.0]}),
    _keyatm("dynamic", model_settings=DYNAMIC | {"time_index": _YEARS}),
    _keyatm("dynamic", model_settings=DYNAMIC | {"num_states": 8}),
    _lda(
        "covariates",
        model_settings=COVARIATES | {"covariates_formula": R.formula("~ year + I(2 * year)")},
    ),
]

DIFFERENCES = [
    Difference("A keyword that never occurs", _keyatm(keywords=_ABSENT), _keyatm()),
    Difference(
        "An empty topic in keyATM",
        DOCS.keyATM(
            "base", 20, KEYWORDS, options=SHORT | {"use_weights": False}
        ).keyatm_topics_used(),
        R.value(True),
    ),
    Difference(
        "Large covariates in keyATM",
        _keyatm("covariates", model_settings=_YEAR),
        _keyatm("covariates", model_settings=_YEAR | {"standardize": "all"}),
    ),
    Difference(
        "Skipped states in keyATM",
        R.tokens([f"{word} {word}" for word in _WORDS] * 40)
        .dfm()
        .keyATM_read()
        .keyATM("dynamic", 9, KEYWORDS, model_settings=_LONG_PERIODS, options=SHORT)
        .keyatm_states_used(),
        R.value(7),
    ),
    Difference(
        "Line breaks in keyATM's texts",
        R.frame({"text": ["tax\nwar peace"]}).keyATM_read().field("wd_names"),
        R.value(["tax", "war", "peace"]),
    ),
]
