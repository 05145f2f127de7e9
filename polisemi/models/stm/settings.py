"""R's nested list of settings, which a model keeps, and from which alone its fit follows."""

import math
from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

from polisemi.interface import check
from polisemi.interface.messages import suggestion

type Settings = dict[str, Any]

MOST_ITERATIONS = 500
_MOST_WORDS = 10_000  # that the spectral start looks at


def _flag(name: str, value: object) -> bool:
    check.flags(**{name: value})
    return bool(value)


def _positive(name: str, value: object, high: float = math.inf) -> float:
    if not 0 < (number := check.number(name, value, 0, high)) < math.inf:
        raise ValueError(f"{name} must be above 0 and finite, got {number:g}")
    return number


_COUNT, _AMOUNT = partial(check.integer, low=1), partial(check.number, low=0)
_SHARE = partial(check.number, low=0, high=1)

# Each option's place in the settings, and its check.
_CONTROLS: dict[str, tuple[str, Callable[[str, Any], Any]]] = {
    "tau.maxit": ("tau maxit", _COUNT),
    "tau.tol": ("tau tol", _positive),
    "fixedintercept": ("kappa fixedintercept", _flag),
    "kappa.mstepmaxit": ("kappa mstep maxit", _COUNT),
    "kappa.msteptol": ("kappa mstep tol", _AMOUNT),
    "kappa.enet": ("tau enet", _SHARE),
    "nlambda": ("tau nlambda", partial(check.integer, low=2)),
    "lambda.min.ratio": ("tau lambda.min.ratio", _SHARE),
    "ic.k": ("tau ic.k", _AMOUNT),
    "gamma.enet": ("gamma enet", _SHARE),
    "gamma.ic.k": ("gamma ic.k", _AMOUNT),
    "gamma.maxits": ("gamma maxits", _COUNT),
    "nits": ("init nits", _COUNT),
    "burnin": ("init burnin", partial(check.integer, low=0)),
    "alpha": ("init alpha", _positive),
    "eta": ("init eta", _positive),
    "contrast": ("kappa contrast", _flag),
    "rp.s": ("init s", partial(_positive, high=1)),
    "rp.p": ("init p", _COUNT),
    "rp.d.group.size": ("init d.group.size", _COUNT),
    "SpectralRP": ("init SpectralRP", _flag),
    "recoverEG": ("init recoverEG", _flag),
    "maxV": ("init maxV", partial(check.integer, low=0)),
    "allow.neg.change": ("convergence allow.neg.change", _flag),
    "custom.beta": ("init custom", lambda name, value: value),
    "tSNE_init.dims": ("init tSNE_init.dims", _COUNT),
    "tSNE_perplexity": ("init tSNE_perplexity", _positive),
}


def default_settings(k: int) -> Settings:
    """Return all that does not depend on the data."""
    return {
        "dim": {"K": k},
        "verbose": True,
        "topicreportevery": 5,
        "convergence": {
            "max.em.its": MOST_ITERATIONS,
            "em.converge.thresh": 1e-5,
            "allow.neg.change": True,
        },
        "covariates": {"X": None, "betaindex": None, "yvarlevels": None, "formula": None},
        "gamma": {"mode": "Pooled", "prior": None, "enet": 1.0, "ic.k": 2.0, "maxits": 1000},
        "sigma": {"prior": 0.0},
        "kappa": {
            "LDAbeta": True,
            "interactions": True,
            "fixedintercept": True,
            "mstep": {"tol": 0.001, "maxit": 3},
            "contrast": False,
        },
        "tau": {
            "mode": "L1",
            "tol": 1e-5,
            "enet": 1.0,
            "nlambda": 250,
            "lambda.min.ratio": 0.001,
            "ic.k": 2.0,
            "maxit": 10_000,
        },
        "init": {
            "mode": "Spectral",
            "nits": 50,
            "burnin": 25,
            "alpha": 50 / k,
            "eta": 0.01,
            "s": 0.05,
            "p": 3000,
            "d.group.size": 2000,
            "recoverEG": None,  # R's True, unless the start finds that to be chaotic
            "tSNE_init.dims": 50,
            "tSNE_perplexity": 30,
        },
        "seed": None,
        "ngroups": 1,
    }


def merged(settings: Settings, changes: Mapping[str, Any]) -> Settings:
    """Return the settings with these changes, at any depth."""
    return settings | {
        key: merged(settings[key], value) if isinstance(settings.get(key), dict) else value
        for key, value in changes.items()
    }


def controlled(settings: Settings, control: Mapping[str, object] | None) -> Settings:
    """Return the settings with the options of `control`, whose dots may be underscores."""
    if not isinstance(control, Mapping | None):
        raise TypeError(f"control must be a dict of options, got {check.shown(control)}")
    spelt = {name.replace(".", "_"): name for name in _CONTROLS}
    for given, value in (control or {}).items():
        if (name := spelt.get(str(given).replace(".", "_"))) is None:
            raise ValueError(f'control has no option "{given}": {suggestion(given, _CONTROLS)}')
        place, checked = _CONTROLS[name]
        change = checked(f'control["{given}"]', value)
        for key in reversed(place.split()):
            change = {key: change}
        settings = merged(settings, change)

    start, words = dict(settings["init"]), settings["dim"]["V"]
    if most := start.pop("maxV", 0) or _MOST_WORDS * (
        start["mode"] == "Spectral" and words > _MOST_WORDS
    ):
        start["maxV"] = check.integer('control["maxV"]', most, 1, words)
    if start.pop("SpectralRP", False):
        start["mode"] = "SpectralRP"
    if "custom" in start:
        start["mode"] = "Custom"
    return settings | {"init": start}
