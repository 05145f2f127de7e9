"""searchK(), selectModel() and manyTopics(), which fit several models."""

import math
from typing import Any

import numpy as np
import pandas as pd

import polisemi as ps
from polisemi.compute.arrays import highest
from polisemi.interface import check
from polisemi.interface.calls import public
from polisemi.interface.progress import progress
from polisemi.interface.r_lists import RFormula, RList, RResult
from polisemi.interface.types import OneOrMore
from polisemi.models.formula.language import Apply, Name, deparse
from polisemi.models.quality import exclusivity
from polisemi.models.stm.corpus import StmDocuments, Vocab, by_document, kept, stm_counts
from polisemi.models.stm.diagnostics import checkResiduals, semanticCoherence
from polisemi.models.stm.heldout import eval_heldout, split
from polisemi.models.stm.model import InitType, StmModel
from polisemi.rng.rstream import RStream, Seed, is_chosen, open_stream


class SearchK(RResult):
    """The result of `searchK()`, whose "results" have a row for each K."""

    r_class = ("searchK",)

    def __repr__(self) -> str:
        return self.table.to_string()

    @property
    def table(self) -> pd.DataFrame:
        """The results as numbers, also where R has saved each column as a list."""
        table: pd.DataFrame = self["results"].map(lambda cell: np.ravel(cell)[0])
        return table


class SelectedModels(RResult):
    """The result of `selectModel()`: the models in "runout", and their measures by topic."""

    r_class = ("selectModel",)

    def __repr__(self) -> str:
        means = {
            name: [np.mean(values) for values in self[name]]
            for name in ("semcoh", "exclusivity", "sparsity")
            if not isinstance(self[name][0], str)
        }
        return repr(pd.DataFrame(means).rename_axis("runout"))


@public
def searchK(
    documents: StmDocuments,
    vocab: Vocab = None,
    K: OneOrMore[int] | None = None,
    *,
    init_type: InitType = "Spectral",
    N: int | None = None,
    proportion: float = 0.5,
    heldout_seed: int | None = None,
    M: int = 10,
    cores: int = 1,
    seed: Seed = None,
    **options: object,
) -> SearchK:
    """Return measures of fit for each number of topics. R: stm's `searchK()`.

    The "results" have the topics' mean exclusivity and coherence, the "heldout" likelihood, the
    "residual" dispersion, the bound, and in "lbound" the bound plus log K!.

    Args:
        documents: A dfm, or the documents in stm's form: see `asSTMCorpus()`.
        vocab: The words that those number.
        K: The numbers of topics.
        init_type: How each fit starts, as in `stm()`.
        N: With `proportion`, what is held out, as in `make_heldout()`.
        heldout_seed: The seed of that draw.
        M: How many words count for exclusivity and coherence.
        cores: Has no effect, since each fit uses every core.
        seed: A number for each fit, and for that draw if it has no other. Or an `RStream`.
        **options: Those of `stm()`, such as `prevalence` and `data`.

    >>> x = ps.dfm_trim(ps.dfm(ps.tokens(ps.data_corpus_inaugural)), min_termfreq=200)
    >>> list(ps.searchK(x, K=[3, 4], max_em_its=5, verbose=False, seed=1).results)
    ['K', 'exclus', 'semcoh', 'heldout', 'residual', 'bound', 'lbound', 'em.its']
    """
    if K is None:
        raise TypeError("searchK() needs the numbers of topics, such as K=[5, 10]")
    sizes, _ = check.integers("K", K, 2), check.integer("cores", cores, 1)
    stream, number = open_stream(seed)
    if heldout_seed is not None:
        stream.state = RStream(heldout_seed).state
    given: dict[str, Any] = options | {"init_type": init_type}
    x, missing = split(stm_counts(documents, vocab, given.pop("data", None)), N, proportion, stream)
    given |= {name: kept(given.get(name), documents) for name in ("prevalence", "content")}
    given |= {"data": x.documents.variables, "seed": number if is_chosen(seed) else stream}
    left, rows = by_document(x), []
    with progress("Fitting each K", len(sizes)) as advance:
        for k in sizes:
            model = ps.stm(left, x.features, k, **given)
            row: dict[str, float] = {"K": k}
            if not model.levels:
                row["exclus"] = exclusivity(model, M).mean()
                row["semcoh"] = semanticCoherence(model, M=M).mean()
            bounds = np.ravel(model.convergence["bound"])
            row["heldout"] = eval_heldout(model, missing)["expected.heldout"]
            row["residual"] = checkResiduals(model)["dispersion"]
            row |= {"bound": bounds.max(), "lbound": bounds.max() + math.lgamma(k + 1)}
            rows.append(row | {"em.its": len(bounds)})
            advance(1)
    call = Apply("searchK", (Name("x"), Apply("c", tuple(map(float, sizes)))), (None, "K"))
    return SearchK(results=pd.DataFrame(rows), call=RFormula(deparse(call)))


@public
def selectModel(
    documents: StmDocuments,
    vocab: Vocab = None,
    K: int | None = None,
    *,
    max_em_its: int = 100,
    verbose: bool = True,
    init_type: InitType = "LDA",
    emtol: float = 1e-5,
    seed: Seed = None,
    runs: int = 50,
    frexw: float = 0.7,
    net_max_em_its: int = 2,
    netverbose: bool = False,
    M: int = 10,
    N: int | None = None,
    to_disk: bool = False,
    **options: object,
) -> SelectedModels:
    """Return the fits from the most promising of many random starts. R: stm's `selectModel()`.

    Beside the models in "runout" are their topics' "semcoh" and "exclusivity", or with a content
    covariate the "sparsity" of kappa. `textplot_selectModel()` compares them.

    Args:
        documents: A dfm, or the documents in stm's form: see `asSTMCorpus()`.
        vocab: The words that those number.
        K: The number of topics.
        max_em_its: With `verbose`, `init_type` and `emtol`, as in `stm()`.
        seed: A number or an `RStream`, from which each start takes its own.
        runs: How many starts to try, each for `net_max_em_its` iterations.
        frexw: The weight of exclusivity in FREX.
        netverbose: Report on those short fits too.
        M: How many words count for exclusivity and coherence.
        N: How many of them, with the highest bounds, are fitted in full. By default a fifth.
        to_disk: Also save each, as `mod` in runout1.RData and so on, in the current folder.
        **options: Those of `stm()`, such as `prevalence`, `content` and `data`.

    >>> x = ps.dfm(ps.tokens(["tax tax budget", "war war army", "farm farm wheat"] * 3))
    >>> len(ps.selectModel(x, K=3, runs=3, N=2, verbose=False, seed=1).runout)
    2
    """
    runs, stream = check.integer("runs", runs, 2), open_stream(seed)[0]
    count = max(round(runs / 5), 1) if N is None else check.integer("N", N, 1, runs)
    short = check.integer("net_max_em_its", net_max_em_its, 1)
    given: dict[str, Any] = options | {"init_type": init_type, "emtol": emtol}
    starts, bounds, models = [], [], RList()
    with progress("Trying starts", runs + count) as advance:
        for _ in range(runs):
            starts.append(stream.copy())
            model = ps.stm(
                documents, vocab, K, seed=stream, max_em_its=short, verbose=netverbose, **given
            )
            bounds.append(np.ravel(model.convergence["bound"])[-1])
            advance(1)
        for place in highest(np.array(bounds), count):
            stream.state = starts[place].state
            model = ps.stm(
                documents, vocab, K, seed=stream, max_em_its=max_em_its, verbose=verbose, **given
            )
            models.append(model)
            if to_disk:
                ps.write_rdata({"mod": model}, f"runout{len(models)}.RData")
            advance(1)
    measures = [_measures(model, M, frexw, emtol) for model in models]
    return SelectedModels(runout=models, **{k: RList(m[k] for m in measures) for k in measures[0]})


def _measures(model: StmModel, M: int, frexw: float, tiny: float) -> dict[str, Any]:
    """R's plotModels() and manyTopics() look for these very words."""
    coherence = semanticCoherence(model, M=M).to_numpy()
    if model.levels:
        own = "Exclusivity not calculated for models with content covariates"
        sparsity = (model.kappa[model.k :] < tiny).mean(axis=1)
        return {"semcoh": coherence, "exclusivity": own, "sparsity": sparsity}
    return {
        "semcoh": coherence,
        "exclusivity": exclusivity(model, M, weight=frexw).to_numpy(),
        "sparsity": "Sparsity not calculated for models without content covariates",
    }


@public
def manyTopics(
    documents: StmDocuments,
    vocab: Vocab = None,
    K: OneOrMore[int] | None = None,
    *,
    seed: Seed = None,
    **options: object,
) -> dict[str, list[Any]]:
    """Return one of `selectModel()`'s fits for each number of topics. R: stm's `manyTopics()`.

    It is the best in both mean coherence and mean exclusivity, or else drawn from the best in
    either. The models are in "out", beside their "exclusivity" and "semcoh".

    Args:
        documents: A dfm, or the documents in stm's form: see `asSTMCorpus()`.
        vocab: The words that those number.
        K: The numbers of topics.
        seed: A number for each of them, or an `RStream`.
        **options: Those of `selectModel()`, without `content`.

    >>> x = ps.dfm(ps.tokens(["tax tax budget", "war war army", "farm farm wheat"] * 3))
    >>> [m.k for m in ps.manyTopics(x, K=[3, 4], runs=3, verbose=False, seed=1)["out"]]
    [3, 4]
    """
    check.unused(
        "where models are chosen by exclusivity", content=options.get("content") is not None
    )
    parts = {"out": "runout", "exclusivity": "exclusivity", "semcoh": "semcoh"}
    result: dict[str, list[Any]] = {name: RList() for name in parts}
    given: dict[str, Any] = options
    for k in check.integers("K", K, 2):
        found = selectModel(documents, vocab, k, seed=(stream := open_stream(seed)[0]), **given)
        means = np.mean([found["semcoh"], found["exclusivity"]], axis=2)
        wins = (means == means.max(axis=1, keepdims=True)).sum(axis=0)
        best = np.flatnonzero(wins == wins.max())
        place = best[stream.index(len(best)) if len(best) > 1 else 0]
        for name, source in parts.items():
            result[name].append(found[source][place])
    return result
