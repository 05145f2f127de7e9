"""LDA and seeded LDA, draw for draw, for both builds of R's sampler."""

from validation.cases.inputs import COUNTS, KEYS, PADDED, SEEDS, SENTENCES, TOKS
from validation.chain import BOTH, Call, R, each

SMALL = COUNTS.rows(list(range(90))).dfm_trim(min_termfreq=2)
NEW = COUNTS.rows(list(range(90, 120))).dfm_trim()
TIED = R.tokens(R.named({"a": "tax tax tax", "b": "war war war", "c": "tax war"})).dfm()
TAX_AND_WAR = R.dictionary({"eco": "tax", "mil": "war"})


def _cases(rng: str) -> list[Call]:
    quick = {"max_iter": 100, "seed": 1234, "rng": rng}
    plain = COUNTS.textmodel_lda(4, **quick)
    seeded = COUNTS.textmodel_seededlda(SEEDS, residual=1, **quick)
    small = SMALL.textmodel_lda(3, **quick)
    return [
        plain,
        seeded,
        SMALL.textmodel_lda(seed=each(1, -5, 2147483647), rng=rng).field("theta"),
        SMALL.textmodel_lda(k=each(1, 2, 8, 9, 17, 100), **quick).field("words"),
        SMALL.textmodel_lda(
            3, max_iter=each(101, 119), batch_size=1, verbose=False, seed=2, rng=rng
        ),
        SMALL.textmodel_lda(
            3, alpha=each(0.01, [1, 0.1, 5]), beta=each(1, [0.1, 0.2, 0.01]), **quick
        ),
        SMALL.textmodel_lda(3, gamma=each(0, 0.5), adjust_alpha=each(0, 0.7), **quick),
        COUNTS.textmodel_lda(3, auto_iter=True, seed=3, rng=rng),
        NEW.textmodel_lda(model=each(small, seeded), update_model=BOTH, **quick),
        SMALL.textmodel_seededlda(
            SEEDS, weight=each(0, 0.013, [0.5, 0, 0.07]), residual=each(0, 2), **quick
        ),
        SMALL.textmodel_seededlda(
            SEEDS, alpha=0.2, beta=0.05, gamma=0.3, adjust_alpha=0.5, auto_iter=True, **quick
        ),
        SMALL.textmodel_seededlda(
            SEEDS, valuetype="glob", case_insensitive=True, batch_size=1, verbose=False, **quick
        ),
        COUNTS.textmodel_seededlda(
            SEEDS, min_termfreq=7, max_termfreq=40, termfreq_type="count", **quick
        ).field("seeds"),
        COUNTS.textmodel_seededlda(
            SEEDS, min_docfreq=0.02, max_docfreq=0.06, docfreq_type="prop", **quick
        ).field("seeds"),
        COUNTS.textmodel_seededlda(SEEDS, sparsity=0.98, **quick).field("seeds"),
        each(TOKS.tokens_compound(KEYS), PADDED)
        .dfm(tolower=False)
        .textmodel_seededlda(KEYS, levels=each(1, [1, 2]), allow_unseeded=True, **quick),
        each(plain, seeded, small).terms(),
        seeded.terms(each(3, 999)),
        each(plain, seeded).topics(),
        seeded.topics(min_prob=each(0, 0.5), select=each(None, ["other", "world"], "faith")),
        seeded.topics(seed=9),
        SENTENCES.dfm().textmodel_lda(12, **quick).topics(),
        # One stream through two fits and topics().
        NEW.textmodel_lda(
            model=SMALL.textmodel_lda(3, max_iter=100, seed=R.stream(5), rng=rng),
            max_iter=100,
            seed=R.stream(5),
            rng=rng,
        ).topics(seed=R.stream(5)),
        TIED.textmodel_seededlda(
            TAX_AND_WAR, weight=1, max_iter=100, seed=each(1, 2, 3), rng=rng
        ).topics(),  # X02
        R.tokens(["tax bank", "army war"])  # S02
        .dfm()
        .textmodel_seededlda(
            R.dictionary({"eco": ["tax", ""], "env": "climat*"}), allow_unseeded=True, **quick
        ),
        R.tokens(["tax tax tax taxi", "war"])  # S05
        .dfm()
        .textmodel_seededlda(R.dictionary({"eco": "tax*", "mil": "war"}), **quick),
    ]


CASES = _cases("gcc") + _cases("gcc16")
