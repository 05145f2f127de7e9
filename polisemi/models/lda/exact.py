"""One draw in R's own arithmetic, for the tokens that float32 cannot decide."""

from polisemi.core.jit import kernel
from polisemi.models.lda.engines import Engine, uniform
from polisemi.models.lda.state import UNLINKED, Chain, Floats, Priors


@kernel
def exact_topic(
    chain: Chain,
    priors: Priors,
    sums: Floats,
    engine: Engine,
    state: int,
    word: int,
    length: int,
    link: int,
) -> int:
    """Return the topic that the draw at `state` gives a token which is out of the counts.

    `length` and `link` describe its document, and `sums` is room for k numbers. Every operation
    is in R's order, even where a factor is common to all topics, so that it rounds as in R.
    """
    k = len(chain.slots)
    row = priors.rows[word]
    total = 0.0
    for topic in range(k):
        slot, alpha = chain.slots[topic], priors.alpha[topic]
        in_word = priors.seeded[row, topic] + (
            chain.by_word[word, slot] - priors.settled[row, topic]
        )
        in_word = in_word + priors.fitted[row, topic] + priors.beta[topic]
        in_all = chain.totals[slot] + chain.current[slot] + priors.fitted_totals[topic]
        in_document = (chain.current[slot] + alpha) / (length + priors.alpha_sum)
        carried = 1.0 / k
        if priors.gamma > 0 and link != UNLINKED:
            carried = ((chain.previous[slot] + alpha) / (link + k * alpha)) ** priors.gamma
        total += in_word / (in_all + priors.beta_sum) * in_document * carried
        sums[topic] = total
    mark = uniform(engine, state) * total
    for topic in range(k):
        if sums[topic] > mark:
            return topic
    return k - 1  # as in R, when priors of zero make the total 0 or NaN
