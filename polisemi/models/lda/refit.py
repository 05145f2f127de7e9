"""Fitting a saved LDA model again from what it holds, and explaining a result that differs."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from scipy import sparse

from polisemi.compute.arrays import Floats
from polisemi.interface import check
from polisemi.interface.messages import arg, listing, worded
from polisemi.interface.progress import progress
from polisemi.models.base import Model
from polisemi.models.lda import fit as lda
from polisemi.models.lda import traces
from polisemi.models.lda.engines import ENGINES
from polisemi.models.lda.model import R_VERSION, LdaModel
from polisemi.models.lda.partition import DEALER
from polisemi.models.lda.sampler import RNGS, planned_sweeps, sample
from polisemi.models.refit import Compare, Outcome, made_by
from polisemi.rng.rstream import Seed, open_stream

_CERTAIN = 6  # standard deviations, which chance exceeds once in a billion
_ANOTHER_SEED = (
    "Another seed, or R drew other random numbers between set.seed() and the fit, as an earlier "
    "model or sample() does."
)


def refit(
    model: LdaModel, compare: Compare, *, seed: Seed = None, rng: str | None = None, **others: Any
) -> Outcome:
    """Fit again with each build of R that the saved model does not rule out, until one matches."""
    check.unused("with LDA", **dict.fromkeys(others, True))
    rngs = RNGS if rng is None else (check.choice("rng", rng, RNGS),)
    if (seed := model.seed if seed is None else seed) is None:
        raise ValueError(
            worded(t"R does not store the seed: pass set.seed()'s number as {arg('seed', ...)}")
        )
    random = lda.sampler_seed(open_stream(seed)[0])
    # Before 1.0, seededlda dropped the fractions of seeds, and ran no more sweeps than asked for.
    early = _before(model, "1.0.0")
    sweeps = model.last_iter if early else planned_sweeps(model.last_iter)
    seeds = np.zeros(model.words.shape) if model.seeds is None else model.seeds.to_numpy().T
    seeds = np.floor(seeds) if early else seeds
    words = model.words.to_numpy() - seeds
    if obstacle := _obstacle(model, words, sweeps):
        return Outcome(None, (obstacle,))

    words = words.round()
    earlier = traces.earlier_words(model) if model.seeds is None else np.zeros(seeds.shape)
    scores = traces.last_sweep_scores(model, words, seeds + earlier + model.beta, sweeps)
    ranked = sorted(scores, key=lambda rng: (rng != model.rng, -scores[rng]))
    known = next((rng for rng in ranked if scores[rng] > _CERTAIN), None)
    if known and known not in rngs:
        return Outcome(None, (f'Another C++ library: the model was sampled as by rng="{known}".',))

    # Only polisemi records an rng, and for a batch_size below 1 it uses its parallel sampler.
    parallel = model.batch_size < 1 and model.rng is not None and not known
    known = DEALER if parallel else known
    options: dict[str, Any] = {
        "seeds": sparse.csr_array(seeds),
        "fitted": sparse.csr_array(earlier),
    }
    options |= {"random": random, "parallel": parallel}
    attempts = []
    for rng in [known] if known else [rng for rng in ranked if rng in rngs]:
        alpha = traces.starting_alpha(model, words.sum(axis=0), ENGINES[rng], random)
        if alpha is not None:
            again = _sampled(model, sweeps, rng, alpha=alpha, **options)
            attempts.append((compare(model, again), again))
            if attempts[-1][0]:
                return Outcome(rng, (), *attempts[-1])
    causes = tuple(_lda_causes(model, known, rngs))
    if not attempts:
        start_differs = "The model's epsilon shows other starting topics than this seed deals."
        return Outcome(known, (f"{causes[0]} {start_differs}", *causes[1:]))
    closest = min(attempts, key=lambda pair: abs(pair[1].words - model.words).to_numpy().sum())
    if compare(model.words, closest[1].words):
        causes = ("The counts are reproduced, so the estimates were changed after the fit.",)
    return Outcome(known, causes, *closest)


def _obstacle(model: LdaModel, words: Floats, sweeps: int) -> str | None:
    """Say why no seed could give this model, if that is plain without sampling."""
    data = model.data
    if model.dictionary is not None and model.seeds is None:
        return f"An older version: {made_by(model, 'seededlda')} did not store the seeds' weights."
    if not (traces.is_whole(data.matrix.data).all() and 0 < data.matrix.sum() < 2**31):
        return "The model's data are not whole counts, or are empty: was the dfm weighted?"
    wrong = ~(
        traces.is_whole(words).all(axis=1) & (words.round().sum(axis=1) == data.column_sums())
    )
    if wrong.any():
        features = listing([data.features[i] for i in np.flatnonzero(wrong)], 3)
        return f"The model was changed after the fit: words and data disagree on {features}."
    if sweeps < 20 or sweeps % 10:
        return (
            f"An older version: {made_by(model, 'seededlda')} ran {sweeps:,} sweeps, "
            "and only multiples of ten from 20 can be repeated."
        )
    return None


def _sampled(model: LdaModel, sweeps: int, rng: str, **start: Any) -> LdaModel:
    # With auto_iter, stopping where the saved model did is enough to see whether this fit would.
    with progress(f"Fitting again as {rng}", sweeps) as advance:
        result = sample(
            model.data.matrix,
            beta=model.beta,
            rng=rng,
            max_iter=sweeps - planned_sweeps(0),
            auto_iter=model.auto_iter,
            gamma=model.gamma,
            first=lda.first_segments(model.data),
            adjust_alpha=model.adjust_alpha,
            advance=advance,
            **start,
        )
    fields = lda.estimates(result, model.data, model.phi.index.tolist())
    if _before(model, "1.0.0"):
        fields["last_iter"] = sweeps
    return replace(model, **fields, rng=rng, seed=None, stream=None, foreign=None)


def _lda_causes(model: LdaModel, known: str | None, rngs: Sequence[str]) -> Iterator[str]:
    if known:  # so the draws came in one of our orders, which rules out R's threads
        yield _ANOTHER_SEED
    elif model.batch_size < 1:
        yield (
            f"A threaded fit: batch_size is {model.batch_size:g}, and on several threads R does "
            "not repeat its own result. A fit by polisemi with that batch_size does."
        )
    if _before(model, "1.4.1"):
        yield (
            f"An older version: it was fitted by {made_by(model, 'seededlda')}, "
            f"and polisemi follows {R_VERSION}."
        )
    if not known:
        yield _ANOTHER_SEED
        if untried := [rng for rng in ENGINES if rng not in rngs]:
            yield f"Another C++ library: {listing(untried)} went untried."
    if _numbers(model.version) > _numbers(R_VERSION):
        yield f"A newer version: it was fitted by {made_by(model, 'seededlda')}."


def _numbers(version: str | None) -> list[int]:
    return [int(part) for part in (version or "").split(".") if part.isdecimal()]


def _before(model: Model, version: str) -> bool:
    """Tell whether an earlier version fitted a model. The earliest did not record theirs."""
    return _numbers(model.version) < _numbers(version)
