"""stm()."""

from collections.abc import Mapping
from functools import singledispatch
from typing import Any, Literal

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy import sparse

from polisemi._dfm.object import Dfm
from polisemi.display.labels import as_factor
from polisemi.interface import check
from polisemi.interface.calls import public
from polisemi.interface.messages import listing, plural, warn
from polisemi.interface.r_lists import RFormula
from polisemi.interface.types import PerDocument
from polisemi.models.base import Call
from polisemi.models.formula.design import INTERCEPT, Design, collinear
from polisemi.models.formula.terms import Terms
from polisemi.models.stm.corpus import StmDocuments, Vocab, kept, stm_counts
from polisemi.models.stm.em import fitted
from polisemi.models.stm.model import StmModel, check_stm
from polisemi.models.stm.settings import controlled, default_settings, merged
from polisemi.objects.grouping import per_document
from polisemi.rng.rstream import RStream, Seed, open_stream


@public
def stm(
    documents: StmDocuments,
    vocab: Vocab = None,
    K: int | None = None,
    *,
    prevalence: str | ArrayLike | pd.DataFrame | None = None,
    content: PerDocument | None = None,
    data: pd.DataFrame | None = None,
    init_type: Literal["Spectral", "LDA", "Random", "Custom"] = "Spectral",
    seed: Seed = None,
    max_em_its: int = 500,
    emtol: float = 1e-5,
    verbose: bool = True,
    reportevery: int = 5,
    LDAbeta: bool = True,
    interactions: bool = True,
    ngroups: int = 1,
    model: StmModel | None = None,
    gamma_prior: Literal["Pooled", "L1"] = "Pooled",
    sigma_prior: float = 0,
    kappa_prior: Literal["L1", "Jeffreys"] = "L1",
    control: Mapping[str, object] | None = None,
) -> StmModel:
    """Return a structural topic model (Roberts, Stewart and Airoldi 2016). R: `stm::stm()`.

    Args:
        documents: A dfm, whose empty documents are dropped, or the documents in stm's form.
        vocab: The words, for documents in stm's form.
        K: The number of topics.
        prevalence: What the topics' shares depend on: a formula such as `"~ party + s(year)"`, or
            a matrix with a row for each document.
        content: The groups that word each topic differently: a formula with one variable, or a
            value for each document.
        data: The variables of the formulas. By default a dfm's docvars.
        init_type: The start. "Spectral" draws nothing, and "Custom" takes the log probabilities
            in `control["custom.beta"]`.
        seed: R's own `seed`. A stream gives one, and goes on from it, as when R has none.
        max_em_its: The most iterations, counting those of `model`. With 0, the start is returned.
        emtol: The fit ends once the bound gains less than this share of itself.
        verbose: Report the bound every `reportevery` iterations, and how the fit ended.
        reportevery: See `verbose`.
        LDAbeta: If false, topics are sparse deviations from the words' frequencies, as they
            always are with `content`.
        interactions: Let a group's wording differ from topic to topic.
        ngroups: Update the topics after each of so many random groups of documents.
        model: A fit to go on from. Give its other arguments again.
        gamma_prior: "L1" drops the covariates that do not earn their place. It needs the extra
            `sklearn`.
        sigma_prior: From 0 to 1, how far the topics' correlations are shrunk to zero.
        kappa_prior: The prior of the deviations.
        control: R's further options under R's names, such as `{"maxV": 5000}`. Unless it is
            given, "recoverEG" is turned off where rounding would decide the start.

    >>> x = ps.dfm_trim(ps.dfm(ps.tokens(ps.data_corpus_inaugural[-12:])), min_termfreq=20)
    >>> ps.stm(x, K=3, prevalence="~ Year", verbose=False)
    A topic model with 3 topics, 12 documents and a 190 word dictionary.
    """
    call = Call.of(stm, locals())
    whole = gathered(documents)
    x = stm_counts(whole, vocab, data)
    k = _topic_count(K, x)
    prevalence, content = kept(prevalence, whole), kept(content, whole)
    design, (groups, levels) = _design(prevalence, x, gamma_prior), _groups(content, x)
    totals = {"Group.1": np.arange(1, x.shape[1] + 1), "x": x.column_sums().astype(np.int64)}
    settings = {
        "dim": {"A": max(len(levels), 1), "V": x.shape[1], "N": len(x), "wcounts": totals},
        "verbose": verbose,
        "topicreportevery": check.integer("reportevery", reportevery, 1),
        "convergence": {
            "max.em.its": check.integer("max_em_its", max_em_its, 0),
            "em.converge.thresh": check.number("emtol", emtol, 0),
        },
        "covariates": {
            "X": design,
            "betaindex": groups + 1.0,
            "yvarlevels": levels or None,
            "formula": _formula(prevalence) if isinstance(prevalence, str) else design,
        },
        "gamma": {"mode": "CTM" if design is None else gamma_prior},
        "sigma": {"prior": check.number("sigma_prior", sigma_prior, 0, 1)},
        "kappa": {"LDAbeta": LDAbeta and not levels, "interactions": interactions and bool(levels)},
        "tau": {"mode": kappa_prior},
        "init": {"mode": init_type},
        "ngroups": check.integer("ngroups", ngroups, 1, len(x)),
    }
    settings = controlled(merged(default_settings(k), settings), control)
    number = int(seed.runif(1)[0] * 1e7) if isinstance(seed, RStream) else seed
    stream, settings["seed"] = open_stream(number)
    resumed = None if model is None else check_stm(model)
    result = fitted(x, settings, call, stream, resumed, documents)
    if isinstance(seed, RStream):
        seed.state = stream.state
    return result


@singledispatch
def gathered(documents: Any) -> Any:
    """Return documents as one object, which partitions are not."""
    return documents


def _topic_count(k: int | None, x: Dfm) -> int:
    if k is None:
        raise TypeError("stm() needs K, the number of topics")
    if check.integer("K", k, 0) == 0:
        raise ValueError(
            "K=0, with which R picks the number of topics from a random t-SNE map, is not ported: "
            "compare some numbers with searchK()"
        )
    if (is_empty := x.row_sums() == 0).any():
        empty = listing(x.documents.name_index[is_empty])
        raise ValueError(f"some documents are empty ({empty}): drop them with prepDocuments()")
    if (is_unused := x.column_sums() == 0).any():
        unused = listing(np.array(x.features)[is_unused].tolist())
        raise ValueError(f"some of vocab never occurs ({unused}): drop it with prepDocuments()")
    if len(x) < 2:
        raise ValueError("stm() needs two documents or more: split the text with corpus_reshape()")
    return check.integer("K", k, 2)


def _formula(text: str) -> RFormula:
    return RFormula(text if "~" in text else f"~{text}")


def _design(prevalence: Any, x: Dfm, prior: str) -> pd.DataFrame | None:
    """Return the prevalence covariates under R's names."""
    if prevalence is None:
        if prior == "L1":
            raise ValueError('gamma_prior="L1" needs prevalence')
        return None
    if isinstance(prevalence, str):
        design = Design(prevalence, x.documents.docvars().set_axis(x.documents.name_index))
        table = pd.DataFrame(design.matrix, columns=design.names)
    else:
        table = pd.DataFrame(prevalence.toarray() if sparse.issparse(prevalence) else prevalence)
        table = table.rename(columns=str).reset_index(drop=True)
        if len(table) != len(x) or not table.shape[1]:
            raise ValueError(f"prevalence needs a row for each of {plural(len(x), 'document')}")
        for name, column in table.items():
            if column.dtype.kind not in "biuf" or not np.isfinite(column.astype(float)).all():
                raise ValueError(f'column "{name}" of prevalence must have a number in every row')
        table = table.astype(float)
        if not np.allclose(table.iloc[:, 0], 1, 1e-8, 0):
            table.insert(0, INTERCEPT, 1.0, allow_duplicates=True)
    if not table.iloc[:, :1].to_numpy().any():
        raise ValueError(
            "prevalence must have an intercept, or a first column that is not all zero"
        )
    if prior == "L1" and table.shape[1] < 3:
        raise ValueError('gamma_prior="L1" needs two columns or more, besides the intercept')
    if prior == "Pooled" and (bad := collinear(table.to_numpy(), list(table.columns))):
        warn(
            f"in prevalence, {listing(bad, 3)} cannot be told apart from the other terms, or has "
            "no documents: only the prior decides its effect"
        )
    return table


def _groups(content: Any, x: Dfm) -> tuple[Any, list[str]]:
    """Return each document's level of the content covariate, and the levels that occur."""
    if content is None:
        return np.zeros(len(x), np.int64), []
    if isinstance(content, str) and content not in x.documents.variables:
        names = Terms(content, [str(name) for name in x.documents.variables]).variables
        if (
            len(names) != 1
            or Terms(content, names).factors != Terms(f"`{names[0]}`", names).factors
        ):
            raise ValueError(f'content must name one variable as it is, got "{content}"')
        content = names[0]
    codes, levels = as_factor(per_document(x.documents, "content", content))
    if (is_missing := codes < 0).any():
        raise ValueError(
            f"content is missing for {plural(int(is_missing.sum()), 'document')} "
            f"({listing(x.documents.name_index[is_missing], 3)}): fill it in, or leave those out"
        )
    used, codes = np.unique(codes, return_inverse=True)
    return codes, levels.take(used).to_pylist()
