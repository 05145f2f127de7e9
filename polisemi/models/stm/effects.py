"""estimateEffect(), its summary, and makeDesignMatrix()."""

from typing import Any, Literal

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy import linalg, special

from polisemi._dfm.object import Dfm
from polisemi.compute.arrays import Floats
from polisemi.display.coefficients import coefficient_lines
from polisemi.frames.tables import classed
from polisemi.interface import check
from polisemi.interface.calls import public, register
from polisemi.interface.messages import listing, plural, warn
from polisemi.interface.progress import progress
from polisemi.interface.r_lists import RFormula, RList, RResult
from polisemi.models.formula.design import Design, collinear
from polisemi.models.formula.language import Apply, Expression, Name, deparse, names_in, parse
from polisemi.models.formula.terms import Terms
from polisemi.models.formula.values import Evaluator
from polisemi.models.stm.corpus import StmDocuments
from polisemi.models.stm.model import StmModel, TopicNumbers, check_stm, topic_numbers
from polisemi.models.stm.theta_draws import sampler
from polisemi.objects.generics import summary
from polisemi.rng.distributions import rnorm
from polisemi.rng.rstream import RStream, Seed, open_stream

_RIDGE = 1e-5  # the prior that R gives collinear columns


class EffectSummary(RResult):
    """The summary of `estimateEffect()`: one of the "tables" for each of the "topics"."""

    r_class = ("summary.estimateEffect",)

    def __repr__(self) -> str:
        parts = [
            "\n".join([f"Topic {topic:.0f}:", "", "Coefficients:", *coefficient_lines(table)])
            for topic, table in zip(check.vector(self["topics"]), self["tables"], strict=True)
        ]
        return "\n\n\n".join([f"Call:\n{self['call']}", *parts])


class EstimateEffect(RResult):
    """The result of `estimateEffect()`.

    Its "parameters" have, for each of the "topics" and each draw of the shares, the coefficients
    "est" and their covariance "vcov". Its `seed` repeats the draws.
    """

    r_class = ("estimateEffect",)
    seed: int | None = None

    def coefficients(self, place: int, nsims: int, stream: RStream) -> Floats:
        """Draw coefficients (columns) `nsims` times from each regression of one of the topics."""
        fits = self["parameters"][place]
        means = np.array([np.ravel(fit["est"]) for fit in fits])
        roots = np.linalg.cholesky([np.atleast_2d(fit["vcov"]) for fit in fits])
        noise = rnorm(stream, means.size * nsims).reshape(*means.shape, nsims)
        return np.hstack(roots @ noise + means[:, :, None]).T

    def places(self, topics: TopicNumbers) -> dict[int, int]:
        """Return the place of each of some topics among those that were estimated."""
        own = [int(topic) for topic in check.vector(self["topics"])]
        wanted = own if topics is None else check.integers("topics", topics, 1)
        if missing := [topic for topic in wanted if topic not in own]:
            raise ValueError(f"topic {missing[0]} was not estimated: choose from {own}")
        return {topic: own.index(topic) for topic in wanted}

    @public
    def summary(
        self, topics: TopicNumbers = None, *, nsim: int = 500, seed: Seed = None
    ) -> EffectSummary:
        """Return each topic's table of coefficients, from `nsim` draws from each regression."""
        nsim, stream, places = (
            check.integer("nsim", nsim, 2),
            open_stream(seed)[0],
            self.places(topics),
        )
        names, tables = self["parameters"][0][0]["est"].index, RList()
        for place in places.values():
            draws = self.coefficients(place, nsim, stream)
            mean, error = draws.mean(axis=0), draws.std(axis=0, ddof=1)
            p = 2 * special.stdtr(len(self["data"]) - len(names), -abs(mean / error))
            columns = {
                "Estimate": mean,
                "Std. Error": error,
                "t value": mean / error,
                "Pr(>|t|)": p,
            }
            tables.append(classed(pd.DataFrame(columns, names), "matrix"))
        return EffectSummary(call=self["call"], topics=np.array(list(places)), tables=tables)

    def __repr__(self) -> str:
        return (
            f"Effects of {self['formula']} on {plural(len(self['parameters']), 'topic')}, with "
            f'uncertainty "{self["uncertainty"]}". See summary() and textplot_estimateEffect().'
        )


register(summary, EstimateEffect)(EstimateEffect.summary)


@public
def estimateEffect(
    formula: str,
    stmobj: StmModel,
    metadata: pd.DataFrame | None = None,
    *,
    uncertainty: Literal["Global", "Local", "None"] = "Global",
    documents: StmDocuments | None = None,
    nsims: int = 25,
    prior: ArrayLike | None = None,
    seed: Seed = None,
) -> EstimateEffect:
    """Return regressions of topics' shares on covariates. R: stm's `estimateEffect()`.

    Each is repeated on several draws of the shares, so that `summary()` and
    `textplot_estimateEffect()` allow for their uncertainty.

    Args:
        formula: Such as "1:3 ~ party + s(year)". With nothing before the ~, all topics are used.
        stmobj: A structural topic model.
        metadata: The covariates, with a row for each document. By default the docvars.
        uncertainty: "Global" or "Local", as in `thetaPosterior()`. "None" takes theta as known.
        documents: For "Local", those that the model was fitted to, if R fitted it.
        nsims: How many draws.
        prior: The precision of a normal prior on the coefficients: a number, one for each, or a
            matrix. Collinear columns get a small one, with a warning.
        seed: A number or an `RStream`.

    >>> x = ps.dfm(ps.tokens(["tax tax budget", "war war army", "farm farm wheat"] * 3))
    >>> model = ps.stm(x.assign(year=range(9)), K=3, verbose=False)
    >>> ps.summary(ps.estimateEffect("1 ~ year", model, seed=1), seed=1).tables[0].index.tolist()
    ['(Intercept)', 'year']
    """
    model, nsims = check_stm(stmobj, "stmobj"), check.integer("nsims", nsims, 1)
    own = (model.counts_of(documents) if isinstance(documents, Dfm) else model).documents
    if isinstance(metadata, pd.DataFrame) and len(metadata) != len(own):
        raise ValueError(
            f"the model has {plural(len(own), 'document')}, and metadata has {len(metadata):,}: "
            "leave out any that were dropped as empty"
        )
    data = (own if metadata is None else own.with_variables(metadata)).variables
    if data.columns.empty and names_in(parse(check.text("formula", formula))):
        raise ValueError("the model has no docvars: pass the table of covariates as metadata")
    terms = Terms(formula, data.columns.tolist(), two_sided=True)
    topics = topic_numbers(_response(terms.response), model.k)
    design = Design(terms, data.set_axis(own.name_index))
    regression, (stream, number) = _Regression(design, prior), open_stream(seed)
    if uncertainty == "None":
        fits = [regression.fit(model.theta.to_numpy()[:, topics - 1])]
    else:
        draw, fits = sampler(model, uncertainty, documents), []
        with progress("Drawing shares", nsims) as advance:
            for _ in range(nsims):
                fits.append(regression.fit(draw(stream, 1)[:, 0, topics - 1]))
                advance(1)
    result = EstimateEffect(
        parameters=RList(map(RList, zip(*fits, strict=True))),
        topics=topics,
        call=_call(terms, uncertainty),
        uncertainty=uncertainty,
        formula=terms.code,
        data=data[terms.variables],
        modelframe=pd.DataFrame(
            {k: v if v.ndim == 1 else list(v) for k, v in design.frame.items()}
        ),
        varlist=terms.variables,
    )
    result.seed = number
    return result


def _response(response: Expression | None) -> Any:
    if response is None:
        return None
    if names_in(response):
        raise ValueError(f"write the topics' numbers before the ~, as 1:3, not {deparse(response)}")
    return np.ravel(Evaluator().value(response, pd.DataFrame())).tolist()


def _call(terms: Terms, uncertainty: str) -> RFormula:
    left = "" if terms.response is None else deparse(terms.response)
    arguments = parse(left + terms.code), Name("model"), uncertainty
    return RFormula(
        deparse(Apply("estimateEffect", arguments, ("formula", "stmobj", "uncertainty")))
    )


class _Regression:
    """Least squares on one design. A prior is some more rows, whose outcome is 0."""

    def __init__(self, design: Design, prior: Any) -> None:
        x, self._names = design.matrix, pd.Index(design.names)
        if (count := len(x)) <= x.shape[1] and prior is None:
            raise ValueError(f"{count} documents are too few for {x.shape[1]} coefficients")
        if prior is not None:
            x = np.vstack([x, _prior_rows(np.asarray(prior, dtype=np.float64), x.shape[1])])
        if bad := collinear(x, design.names):
            warn(
                f"{listing(bad, 3)} cannot be told apart from the formula's other terms, so all "
                f"got a prior of {_RIDGE:g}, as in R: leave a term out, or merge some levels"
            )
            x = np.vstack([x, np.eye(x.shape[1]) * _RIDGE**0.5])
        self._q, r = np.linalg.qr(x)
        self._inverse = linalg.solve_triangular(r, np.eye(len(r)))

    def fit(self, outcomes: Floats) -> list[dict[str, Any]]:
        """Return the coefficients of each column, and their covariance."""
        (count, width), inverse = self._q.shape, self._inverse
        y = np.pad(outcomes, [(0, count - len(outcomes)), (0, 0)])
        along = self._q.T @ y
        variances = ((y - self._q @ along) ** 2).sum(axis=0) / (count - width)
        unscaled = inverse @ inverse.T
        return [
            {"est": pd.Series(own, self._names, copy=False), "vcov": variance * unscaled}
            for own, variance in zip((inverse @ along).T, variances, strict=True)
        ]


def _prior_rows(prior: Floats, width: int) -> Floats:
    if prior.shape not in ((), (1,), (width,), (width, width)):
        raise ValueError(f"prior must be one number, {width} numbers or a {width} x {width} matrix")
    try:
        return np.linalg.cholesky(prior if prior.ndim == 2 else np.eye(width) * prior, upper=True)
    except np.linalg.LinAlgError:
        raise ValueError("prior must be positive, or as a matrix positive definite") from None


@public
def makeDesignMatrix(
    formula: str,
    origData: pd.DataFrame,
    newData: pd.DataFrame,
    *,
    test: bool = True,
    sparse: bool = True,
) -> pd.DataFrame:
    """Return the design matrix of new rows. R: stm's `makeDesignMatrix()`.

    Args:
        formula: Such as "~ party + s(year)".
        origData: The table that gives the levels of factors and the knots of splines.
        newData: The new rows.
        test: Has no effect, since every function that a formula may have can take new rows.
        sparse: Has no effect, since the result is always a table.

    >>> old = pd.DataFrame({"party": ["L", "R"]})
    >>> ps.makeDesignMatrix("~ party", old, old.tail(1))
       (Intercept)  partyR
    1          1.0     1.0
    """
    for name, table in ("origData", origData), ("newData", newData):
        check.instance(name, table, pd.DataFrame, "make a table of the covariates")
    design = Design(Terms(formula, list(map(str, origData)), two_sided=True), origData)
    return classed(pd.DataFrame(design.of(newData), newData.index, design.names), "matrix")
