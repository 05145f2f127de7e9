"""The covariates of `find_topics()`, and their effects on a structural topic model's shares."""

from typing import Any

import numpy as np
import pandas as pd
from scipy import special

import polisemi as ps
from polisemi._corpus.object import Corpus
from polisemi.compute.arrays import Floats
from polisemi.frames.dates import dates_if_all
from polisemi.methods.findings.effects import Effects, topic_effects, topic_first
from polisemi.methods.findings.formula import Design
from polisemi.methods.findings.measures import by_topic
from polisemi.models.formula import design
from polisemi.models.formula.terms import Terms
from polisemi.models.stm.model import StmModel
from polisemi.objects.documents import Documents

DRAWN = "theta with its uncertainty"
_LEVEL = 0.95


def with_covariates(x: Corpus, formula: str) -> tuple[Corpus, str]:
    """Check a formula before a long fit. Return the texts with its dates read, and its code."""
    table = x.documents.docvars().set_axis(x.documents.name_index).rename(columns=str)
    terms = Terms(formula, table.columns.tolist())
    if not terms.variables:
        raise ValueError(f'the covariates "{formula}" name no docvar')
    times = {name: dates_if_all(table[name]) for name in terms.variables}
    dates = {name: column.array for name, column in times.items() if column.dtype.kind == "M"}
    design.Design(terms, table.assign(**dates))  # which names the documents that lack a value
    _design(x.documents, formula)
    return x.assign(**dates), str(terms.code)


def _design(documents: Documents, formula: str) -> Design:
    table = documents.variables.rename(columns=str)
    terms = Terms(formula, table.columns.tolist())
    return Design(terms, table[terms.variables], np.ones(len(table), np.int64))


def covariate_effects(model: StmModel, formula: str) -> Effects:
    """Return what `estimateEffect()` finds, in the form of `topic_effects()`.

    That regression takes its rows as independent. Parts of one document are not, so those get
    `topic_effects()` itself, whose errors are clustered.
    """
    documents, topics = model.documents, model.categories.tolist()
    if len(np.unique(documents.id_codes)) < len(documents):
        return topic_effects(model, formula)
    own = _design(documents, formula)
    fits = ps.estimateEffect(formula, model, own.rows, seed=model.seed)["parameters"]
    draws, within = (np.array([[f[part] for f in fit] for fit in fits]) for part in ("est", "vcov"))
    mean, freedom = draws.mean(axis=1), len(documents) - len(own.names)
    apart = draws - mean[:, None]
    covariance = within.mean(axis=1) + apart.mT @ apart / draws.shape[1]

    def combined(rows: Floats) -> dict[str, Any]:
        estimate = rows @ mean.T
        error = np.sqrt(np.einsum("rc,kcd,rd->rk", rows, covariance, rows, optimize=True))
        reach = special.stdtrit(freedom, (1 + _LEVEL) / 2) * error
        p = 2 * special.stdtr(freedom, -abs(estimate) / error)
        ends = {"low": estimate - reach, "high": estimate + reach}
        return {"estimate": estimate, "se": error, "df": freedom, **ends, "p": p, "note": ""}

    margins = {name: own.margins(name, np.ones(len(documents))) for name in own.terms.variables}
    points = [(name, value) for name, (values, _) in margins.items() for value in values.tolist()]
    places = pd.DataFrame(points, columns=["variable", "value"], dtype=object)
    found = combined(np.vstack([means for _, means in margins.values()]))
    shares = {"share": found["estimate"], "low": found["low"], "high": found["high"]}
    tables = (
        by_topic(pd.DataFrame({"term": own.names}), topics, **combined(np.eye(len(own.names)))),
        by_topic(
            places.astype({"variable": str}), topics, **{k: v.clip(0, 1) for k, v in shares.items()}
        ),
    )
    count = len(documents)
    terms, predicted = map(topic_first, tables)
    return Effects(terms, predicted, formula, DRAWN, count, 0, count, "unit", _LEVEL)
