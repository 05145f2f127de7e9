"""What the covariate model of keyATM says of the topics' shares at given covariates."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from scipy import special

from polisemi.compute.arrays import Floats
from polisemi.display import printing
from polisemi.display.labels import label as spelt
from polisemi.interface import check
from polisemi.interface.calls import public, register
from polisemi.interface.messages import listing, suggestion
from polisemi.interface.progress import progress
from polisemi.interface.types import OneOrMore
from polisemi.models.formula.design import Design
from polisemi.models.keyatm.intervals import Interval, Point, intervals
from polisemi.models.keyatm.model import KeyatmModel, Printed, check_keyatm
from polisemi.objects.equality import EqualByFields
from polisemi.objects.generics import summary
from polisemi.rng.distributions import rnorm
from polisemi.rng.gamma import rgamma
from polisemi.rng.lecuyer import LecuyerStream, future_streams
from polisemi.rng.rstream import RStream, Seed, is_chosen, open_stream
from polisemi.text.collation import alphabetical


@dataclass(frozen=True, eq=False, repr=False)
class StrataDocTopic(EqualByFields):
    """The result of `by_strata_DocTopic()`. `summary()` gives its `tables`.

    Attributes:
        theta: For each of `by_values`, the draws of each topic's share, with their "Iteration".
        tables: For each of `labels`, what `predict()` gives.
        by_var: The covariate that was set to those values.
    """

    theta: dict[str, pd.DataFrame]
    tables: dict[str, pd.DataFrame]
    by_values: Floats
    by_var: str
    labels: list[str]

    def summary(self) -> dict[str, pd.DataFrame]:
        """Return the `tables`."""
        return self.tables

    def __repr__(self) -> str:
        return f"strata_doctopic object for the {self.by_var}"


register(summary, StrataDocTopic)(StrataDocTopic.summary)


@public
def covariates_get(x: KeyatmModel) -> pd.DataFrame:
    """Return the matrix of covariates that a keyATM was fitted with. R: `covariates_get()`.

    Args:
        x: A model that was fitted with `model="covariates"`.

    >>> x = ps.dfm(ps.tokens(["tax budget", "tax jobs", "war army", "army navy"]))
    >>> how = {"covariates_formula": "~ party", "standardize": "none"}
    >>> x, few = x.assign(party=list("LLRR")), {"iterations": 40}
    >>> model = ps.keyATM(x, "covariates", 1, ["tax"], model_settings=how, options=few)
    >>> ps.covariates_get(model).columns.tolist()
    ['(Intercept)', 'partyR']
    """
    return pd.DataFrame(_settings(x)["covariates_data_use"], dtype=np.float64)


@public
def covariates_info(x: KeyatmModel) -> str:
    """Return a description of a keyATM's covariates, which R prints. R: `covariates_info()`.

    Args:
        x: A model that was fitted with `model="covariates"`.

    >>> x = ps.dfm(ps.tokens(["tax budget", "tax jobs", "war army", "army navy"]))
    >>> how = {"covariates_formula": "~ party", "standardize": "none"}
    >>> x, few = x.assign(party=list("LLRR")), {"iterations": 40}
    >>> model = ps.keyATM(x, "covariates", 1, ["tax"], model_settings=how, options=few)
    >>> ps.covariates_info(model)
    Colnames: (Intercept), partyR
    Standardization: none
    Formula: ~ party
    ...
    """
    settings, head = _settings(x), covariates_get(x).head(6)
    left, tilde, right = settings.get("covariates_formula", "").partition("~")
    rows = [f"[{i + 1},]" if isinstance(i, int) else i for i in head.index]
    cells = [printing.format_numbers(column.tolist()) for _, column in head.items()]
    lines = [
        f"Colnames: {', '.join(head.columns)}",
        f"Standardization: {settings['standardize']}",
        f"Formula: {' '.join(filter(None, [tilde, left.strip(), right.strip()]))}",
        "\nPreview:",
        *printing.table(None, rows, head.columns.tolist(), cells),
    ]
    return Printed("\n".join(lines))


@public
def by_strata_DocTopic(
    x: KeyatmModel,
    by_var: str,
    labels: OneOrMore[str],
    by_values: OneOrMore[float] | None = None,
    *,
    burn_in: int | None = None,
    parallel: bool = True,
    posterior_mean: bool = True,
    ci: float = 0.9,
    method: Interval = "hdi",
    point: Point = "mean",
    seed: Seed = None,
) -> StrataDocTopic:
    """Return the topics' shares if all documents had each value of a covariate, as R's does.

    Args:
        x: A keyATM that was fitted with `model="covariates"`.
        by_var: A column of `covariates_get(x)`.
        labels: A name for each value.
        by_values: The values, on that column's scale. By default all that it has, rising.
        burn_in: With `parallel`, `posterior_mean`, `ci`, `method` and `point`, as in `x.predict()`.
        seed: A number to draw with, in place of the model's own seed.

    >>> x = ps.dfm(ps.tokens(["tax budget", "tax jobs", "war army", "army navy"]))
    >>> how = {"covariates_formula": "~ party", "standardize": "none"}
    >>> x, few = x.assign(party=list("LLRR")), {"iterations": 40}
    >>> model = ps.keyATM(x, "covariates", 1, ["tax"], model_settings=how, options=few)
    >>> strata = ps.by_strata_DocTopic(model, "partyR", ["left", "right"])
    >>> strata.tables["left"].columns.tolist()
    ['Topic', 'Lower', 'Point', 'Upper', 'TopicID', 'label']
    """
    design, labels = covariates_get(x), check.texts("labels", labels)
    if check.text("by_var", by_var) not in design:
        hint = suggestion(by_var, design.columns)
        raise ValueError(f'the model has no covariate "{by_var}": {hint}')
    given = np.unique(design[by_var]) if by_values is None else check.vector(by_values)
    values = np.array([check.number("by_values", value) for value in given], np.float64)
    if len(values) != len(labels) or not len(set(values)) == len(set(labels)) == len(labels):
        raise ValueError(
            f'labels must give another name to each value of "{by_var}", which are '
            f"{listing(list(map(spelt, values)))}, got {listing(labels)}"
        )
    stream = open_stream(seed if is_chosen(seed) else x.seed)[0]
    draws = {
        spelt(value): share_draws(
            x, design.assign(**{by_var: value}), burn_in, posterior_mean, stream
        )
        for value in values
    }
    tables = {
        name: share_table(drawn, ci, method, point, name)
        for name, drawn in zip(labels, draws.values(), strict=True)
    }
    return StrataDocTopic(draws, tables, values, by_var, labels)


def design_of(x: KeyatmModel, newdata: "pd.DataFrame | Floats", transform: bool) -> pd.DataFrame:
    """Return new covariates as the model's matrix has them."""
    settings, used = _settings(x), covariates_get(x)
    if transform and (formula := settings.get("covariates_formula")):
        check.instance("newdata", newdata, pd.DataFrame, "pass the columns of covariates_data")
        fitted = Design(formula, settings["covariates_data"])
        raw, new = fitted.matrix, fitted.of(pd.DataFrame(newdata))
        scaled = ~np.isclose(raw, used).all(axis=0)
        old = raw[:, scaled]
        new[:, scaled] = (new[:, scaled] - old.mean(axis=0)) / old.std(axis=0, ddof=1)
        newdata = new
    fix = "change a copy of covariates_get(x), or pass transform=True with the original columns"
    if isinstance(newdata, pd.DataFrame):
        if missing := [name for name in used if name not in newdata]:
            raise ValueError(f"newdata has no column {listing(missing)}: {fix}")
        newdata = newdata[used.columns]
    if np.ndim(newdata) != 2 or np.shape(newdata)[1] != used.shape[1] or not len(newdata):
        raise ValueError(f"newdata must have rows with the columns {listing(used.columns)}: {fix}")
    table = pd.DataFrame(np.asarray(newdata, np.float64), columns=used.columns)
    if len(bad := table.columns[~np.isfinite(table.to_numpy()).all(axis=0)]):
        raise ValueError(f"newdata has missing values in {listing(bad)}: fill or drop those rows")
    return table


def share_draws(
    x: KeyatmModel, design: pd.DataFrame, burn_in: int | None, mean: bool, stream: RStream
) -> pd.DataFrame:
    """Return the topics' shares under each stored draw of the coefficients after `burn_in`."""
    settings, values = _settings(x), x.values_iter
    iterations, rows = np.atleast_1d(values["used_iter"]), design.to_numpy()
    last = int(iterations.max())
    start = last // 2 if burn_in is None else check.integer("burn_in", burn_in, 0, last - 1)
    kept, parts = np.flatnonzero(iterations > start), []
    with progress("Predicting", len(kept)) as advance:
        for i, own in zip(kept, future_streams(stream), strict=False):
            if settings["covariates_model"] == "PG":
                stored = settings["PG_params"]
                draw = stored["Lambda_list"][i], stored["Sigma_list"][i]
                parts.append(_broken_sticks(rows, *draw, None if mean else own))
            else:
                parts.append(_dirichlet(rows, values["Lambda_iter"][i], None if mean else own))
            advance(1)
    table = pd.DataFrame(np.concatenate(parts), columns=x.categories)
    table.insert(
        x.k, "Iteration", np.repeat(iterations[kept], len(parts[0])), allow_duplicates=True
    )
    return table


def _dirichlet(rows: Floats, coefficients: Any, stream: LecuyerStream | None) -> Floats:
    """Return each row's expected shares, or the mean of a draw for each."""
    logs = rows @ np.asarray(coefficients).T
    if stream is None:
        return np.asarray(special.softmax(logs, axis=1))
    if abs(logs).max() < 700:  # beyond which exp() overflows
        drawn = rgamma(stream, np.exp(logs)).reshape(logs.shape)
        if (totals := drawn.sum(axis=1, keepdims=True)).all():
            return np.asarray((drawn / totals).mean(axis=0, keepdims=True))
    raise ValueError("the covariates are too extreme to draw shares for: keep posterior_mean=True")


def _broken_sticks(
    rows: Floats, coefficients: Any, covariance: Any, stream: LecuyerStream | None
) -> Floats:
    """Return each row's shares in the Pólya-Gamma variant: a topic takes part of what is left."""
    logits = rows @ np.asarray(coefficients)
    if stream is not None:
        noise = rnorm(stream, logits.size).reshape(logits.shape)
        logits = logits + noise @ np.linalg.cholesky(np.asarray(covariance)).T
    taken = np.c_[special.expit(logits), np.ones(len(rows))]
    return np.asarray(taken * np.c_[taken[:, -1], np.cumprod(special.expit(-logits), axis=1)])


def share_table(
    draws: pd.DataFrame, ci: float, method: Interval, point: Point, label: str | None
) -> pd.DataFrame:
    """Return each topic's interval, in R's order, which is that of their names."""
    topics = draws.columns[:-1]
    table = intervals(draws.iloc[:, :-1].to_numpy(), ci, method, point)
    table.insert(0, "Topic", topics)
    table = table.assign(TopicID=table.index + 1, **{} if label is None else {"label": label})
    return table.take(alphabetical(topics.tolist())).reset_index(drop=True)


def _settings(x: KeyatmModel) -> dict[str, Any]:
    if check_keyatm(x).model != "covariates":
        raise ValueError(f'this is the {x.model} model: fit one with model="covariates"')
    if (settings := x.kept("model_settings")) is None:
        raise ValueError("the model was saved without its documents, whose covariates this needs")
    return dict(settings)
