"""LDA and seeded LDA, draw for draw, for each build of R's sampler."""

from validation.cases.inputs import COUNTS, KEYS, PADDED, SEEDS, SENTENCES, TOKS
from validation.chain import BOTH, Call, Difference, R, each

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
        TOKS.tokens_compound(KEYS)
        .dfm(tolower=False)
        .textmodel_seededlda(KEYS, levels=each(1, [1, 2]), allow_unseeded=True, **quick),
        SMALL.textmodel_seqlda(3, **quick),
        each(plain, seeded).perplexity(NEW, **quick),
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
        ).topics(),  # ties are broken at random
        R.tokens(["tax bank", "army war"])  # an empty seed, and a topic with none
        .dfm()
        .textmodel_seededlda(
            R.dictionary({"eco": ["tax", ""], "env": "climat*"}), allow_unseeded=True, **quick
        ),
        R.tokens(["tax tax tax taxi", "war"])  # a rare match of a wildcard
        .dfm()
        .textmodel_seededlda(R.dictionary({"eco": "tax*", "mil": "war"}), **quick),
    ]


QUICK = {"max_iter": 100, "seed": 1234}
PLAIN = SMALL.textmodel_lda(4, **QUICK)
SEEDED = COUNTS.textmodel_seededlda(SEEDS, residual=1, **QUICK)
SEQUENTIAL = SMALL.textmodel_seqlda(3, **QUICK)
MODELS = each(PLAIN, SEEDED, SEQUENTIAL, SMALL.textmodel_lda(1, **QUICK))
REFIT = {"auto_iter": True, "adjust_alpha": 0.5, "batch_size": 1, "verbose": False, "rng": "gcc"}
COMPOUNDS = TOKS.tokens_compound(KEYS).dfm().textmodel_lda(2, **QUICK)

# What follows does not depend on the build.
_OTHERS = [
    SMALL.textmodel_seqlda(**QUICK).field("words"),
    SMALL.textmodel_seqlda(
        k=2, auto_iter=True, alpha=[1, 0.2], beta=0.3, batch_size=1, verbose=False, seed=4
    ),
    NEW.textmodel_seqlda(model=each(PLAIN, SEQUENTIAL), **QUICK),
    NEW.textmodel_lda(model=SEQUENTIAL, adjust_alpha=0.5, **QUICK),
    TIED.textmodel_lda(model=PLAIN, update_model=BOTH, **QUICK).field("theta"),
    SMALL.textmodel_seededlda(SEEDS, old=True, weight=each(0.01, [0.1, 0, 0.003]), **QUICK),
    COUNTS.textmodel_seededlda(SEEDS, old=True, min_termfreq=9, **QUICK).field("seeds"),
    SMALL.textmodel_seededlda(SEEDS, residual=each(1, 2), residual_name="misc", **QUICK).terms(2),
    PADDED.dfm(tolower=False).textmodel_seededlda(
        KEYS, levels=each(1, [1, 2]), old=BOTH, allow_unseeded=True, remove_padding=False, **QUICK
    ),
    MODELS.sizes(),
    MODELS.divergence(regularize=BOTH, min_size=each(0.01, 0, 0.3)),
    SEEDED.divergence(select=["other", "world", "economy"], regularize=BOTH),
    SEEDED.divergence(newdata=NEW, update_model=BOTH, **QUICK),
    SEEDED.divergence(newdata=NEW, **QUICK, **REFIT),
    each(PLAIN, SEEDED, SEQUENTIAL).perplexity(),
    SEEDED.perplexity(newdata=NEW, update_model=BOTH, **QUICK),
    SEEDED.perplexity(newdata=NEW, **QUICK, **REFIT),
    PLAIN.perplexity(R.tokens("zebra").dfm(), **QUICK),
    each(PLAIN, SEEDED).as_dictionary(),
    COMPOUNDS.as_dictionary(n=each(2, 99), separator=each(None, "_", " ")),
    # With batches the draws are not R's, so these are the results that no draw affects.
    SMALL.textmodel_lda(1, batch_size=each(0.01, 0.5), **QUICK),
    SMALL.textmodel_seqlda(1, batch_size=0.5, **QUICK),
    NEW.textmodel_lda(model=SMALL.textmodel_lda(1, **QUICK), batch_size=0.5, **QUICK),
    SMALL.textmodel_seededlda(SEEDS, batch_size=0.1, **QUICK).field(each("seeds", "batch_size")),
    SMALL.textmodel_lda(3, adjust_alpha=0.5, batch_size=0.1, **QUICK).field("last_iter"),
]

CASES = _cases("gcc") + _cases("gcc16") + _cases("clang") + _OTHERS

ERRORS = [
    PLAIN.divergence(select=each("topic1", ["topic1", "zebra"])),
    PLAIN.divergence(min_size=2),
    PLAIN.topics(select="zebra"),
    PLAIN.topics(min_prob=2),
    PLAIN.perplexity("text"),
    SMALL.sizes(),
    SMALL.textmodel_lda(model=SMALL),
    SMALL.textmodel_lda(2, gamma=2),
    SMALL.textmodel_lda(2, batch_size=each(0, 2)),
    SMALL.textmodel_lda(2, adjust_alpha=-1),
    SMALL.textmodel_seqlda(2, gamma=0.2),
]

SHARED = R.dictionary({"eco": "tax", "mil": "war", "both": ["tax", "war"]})
APART = R.tokens(["tax tax bank bank", "war war army"]).dfm()
DIFFERENCES = [
    Difference(
        "Padding as a seed",
        PADDED.dfm().textmodel_seededlda(TAX_AND_WAR, **QUICK),
        PADDED.dfm(remove_padding=True).textmodel_seededlda(TAX_AND_WAR, **QUICK),
        like_r=PADDED.dfm().textmodel_seededlda(TAX_AND_WAR, remove_padding=False, **QUICK),
    ),
    Difference(
        "Batches on one thread",
        SMALL.textmodel_lda(3, batch_size=0.1, **QUICK),
        None,
        like_r=SMALL.textmodel_lda(3, batch_size=1, **QUICK),
    ),
    Difference(
        "Perplexity of one topic",
        R.tokens(["tax bank", "war army"]).dfm().textmodel_lda(1, **QUICK).perplexity(),
        R.value(4),  # four words, all equally likely
    ),
    Difference(
        "Shared seeds",
        TIED.textmodel_seededlda(SHARED, uniform=False, **QUICK).field("words"),
        TIED.textmodel_seededlda(SHARED, weight=0.005, **QUICK).field("words"),
    ),
    Difference(
        "Divergence with zeros",
        APART.textmodel_seededlda(TAX_AND_WAR, beta=0, **QUICK).divergence(),
        APART.textmodel_seededlda(TAX_AND_WAR, beta=1e-30, **QUICK).divergence(),
    ),
]
