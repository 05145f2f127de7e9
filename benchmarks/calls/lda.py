"""LDA with both samplers, and what describes a fitted model."""

from benchmarks.calls import Call, beside_r

OBJECTS = {
    # Sampling costs the same for each token, so a fortieth of a large input stands for it.
    "lda_x": "dfm(some if len(some) <= 100 else some[: len(some) // 4])",
    "lda_new": "tenth(lda_x)",
    "lda_fit": "textmodel_lda(lda_x, 20, max_iter=100, seed=1)",
}

_UNSEEDED = ", allow_unseeded=True"
_THREADED = ("short", "un", "un10", "long")  # R's threaded sampler draws other numbers


def _fit(call: str, ours: str = "", **options: object) -> Call:
    """Time a fit of the fewest sweeps, and compare the shares of its first topic."""
    function, _, arguments = call.removesuffix(")").partition("(")
    fit = f"{function}({arguments}, max_iter=100"
    return Call(
        f"{fit}{ours}, seed=1).theta.iloc[:, 0]", r=f"{fit})$theta[, 1]", label=call, **options
    )


CALLS = [
    _fit("textmodel_lda(lda_x, 10)"),
    _fit("textmodel_lda(lda_x, 50)", inputs=("short", "un", "un10")),
    _fit("textmodel_lda(lda_x, 10, batch_size=0.01)", agrees=False, inputs=_THREADED),
    _fit("textmodel_lda(lda_new, model=lda_fit)"),
    _fit("textmodel_seqlda(lda_x, 5)", inputs=("short", "un", "un10", "tweets")),
    _fit("textmodel_seededlda(lda_x, seeds)", _UNSEEDED),
    Call("sizes(lda_fit)", r="seededlda::sizes(lda_fit)"),
    Call(
        "terms(lda_fit).to_numpy().ravel().tolist()", r="c(terms(lda_fit))", label="terms(lda_fit)"
    ),
    Call("topics(lda_fit)", r="topics(lda_fit)"),
    *beside_r("""
        divergence(lda_fit)
        perplexity(lda_fit)
    """),
]
