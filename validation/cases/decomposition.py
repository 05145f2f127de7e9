"""LSA and correspondence analysis. `upright` gives R's dimensions the signs of ours."""

import pandas as pd

import polisemi as ps
from validation.chain import BOTH, Difference, R, each
from validation.describe import describe

TEXTS = [
    "tax tax tax budget now",
    "war army now",
    "tax war war now",
    "army army navy war",
    "budget",
]
TINY = R.tokens(TEXTS).dfm()
GAPS = R.tokens([*TEXTS[:2], "", *TEXTS[2:]]).dfm()
OTHER = R.tokens(["navy tax zebra", "", "now now"]).dfm()
LONG = R.data("data_corpus_inaugural").rows(list(range(9))).tokens().dfm().dfm_trim(min_termfreq=30)
LSA, CA = TINY.textmodel_lsa(3).upright(), TINY.textmodel_ca(nd=3).upright()
MARGINS = each("both", "documents", "features")
_SIDE = ["names", "mass", "dist", "inertia", "coord"]
_CA = ["sv", "nd", *(side + part for side in ("row", "col") for part in _SIDE)]


def _unnamed(table: pd.DataFrame | None) -> pd.DataFrame | None:
    return None if table is None else table.set_axis([f"V{i + 1}" for i in table.columns], axis=1)


@describe.register
def _(x: ps.LsaModel) -> dict[str, object]:
    x = x.comparable()
    sides = {"docs": _unnamed(x.docs), "features": _unnamed(x.features)}
    return describe({"sk": x.sk, **sides, "low_rank": x.matrix_low_rank})


@describe.register
def _(x: ps.LsaPrediction) -> dict[str, object]:
    return describe(dict(x) | {"docs_newspace": _unnamed(x.docs_newspace)})


@describe.register
def _(x: ps.CaModel) -> dict[str, object]:
    return describe({name: getattr(x.comparable(), name) for name in _CA})


HELPERS = {"upright": lambda x: x, "rescaled": lambda x: x}

CASES = [
    TINY.textmodel_lsa(each(1, 3, 10), margin=MARGINS),
    each(GAPS, TINY.dfm_tfidf()).textmodel_lsa(nd=3),
    LONG.textmodel_lsa(4, margin=each("documents", "features")),
    LSA.predict(),
    LSA.predict(OTHER.dfm_match(TINY.featnames())),
    TINY.textmodel_lsa(2, margin="documents").upright().predict(newdata=TINY),
    TINY.textmodel_lsa(2, margin=MARGINS).upright().rescaled().as_dfm().as_matrix(),
    each(LSA, CA).coef(),
    each(LSA, CA).coef(doc_dim=2, feat_dim=3),
    TINY.textmodel_ca(smooth=each(0, 0.5), nd=each(1, 2, 9), sparse=BOTH),
    TINY.textmodel_ca(),
    GAPS.textmodel_ca(smooth=1, nd=2),
    LONG.textmodel_ca(),
    LONG.textmodel_ca(smooth=each(0, 5), nd=2, sparse=True, residual_floor=each(0, 0.7, 2.1)),
]

ERRORS = [
    TINY.dfm_remove("*").textmodel_lsa(),
    TINY.dfm_remove("*").textmodel_ca(),
    TINY.textmodel_lsa(margin="words"),
    each(LSA, CA).coef(doc_dim=4),
]

REVERSED = TINY.cells(list(range(5)), list(range(5, -1, -1)))
THREE = TINY.rows([0, 1, 2])
BY_WORD = TINY.textmodel_lsa(2, margin="documents").upright()
DIFFERENCES = [
    Difference(
        "Margins of an LSA", BY_WORD.as_dfm().as_matrix(), BY_WORD.rescaled().as_dfm().as_matrix()
    ),
    Difference("Features by position", LSA.predict(REVERSED), LSA.predict()),
    Difference("Too many dimensions", THREE.textmodel_ca().field("nd"), R.value(2)),
    Difference("Empty rows in CA", GAPS.textmodel_ca(nd=3).field("sv"), CA.field("sv")),
]
