"""The results of a fit, laid out as the lists that R's glmnet makes and reads."""

from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from polisemi.compute.arrays import Floats
from polisemi.frames.tables import classed
from polisemi.interface.r_lists import ClassedDict
from polisemi.models.lr.folds import NAMES, Measure
from polisemi.models.lr.path import Fit


def glmnet_fit(
    fits: list[Fit], features: list[str], classes: list[str], **others: float
) -> dict[str, Any]:
    """Return a path, whose `coefficients` are sparse, as a "lognet" or a "multnet"."""
    steps, count = [f"s{i}" for i in range(len(fits))], len(fits[0].intercepts)
    stacked = sparse.vstack([fit.coefficients for fit in fits], format="csr")
    betas = [sparse.csc_array(stacked[k::count].T) for k in range(count)]
    for beta in betas:
        vars(beta)["dimnames"] = features, steps
    intercepts = pd.DataFrame(np.array([fit.intercepts for fit in fits]).T, columns=steps)
    if count == 1:
        own = {"a0": intercepts.iloc[0].rename(None), "beta": betas[0]}
    else:
        sizes = np.array([np.diff(beta.indptr) for beta in betas], np.float64)
        own = {
            "a0": classed((intercepts - intercepts.mean()).set_axis(classes), "matrix"),
            "beta": dict(zip(classes, betas, strict=True)),
            "dfmat": classed(pd.DataFrame(sizes, classes, steps), "matrix"),
        }
    fields = own | {
        "df": np.diff(sum(map(abs, betas[1:]), abs(betas[0])).indptr).astype(np.int32),
        "dim": np.array(betas[0].shape, np.int32),
        "lambda": np.array([fit.penalty for fit in fits]),
        "dev.ratio": np.array([fit.explained for fit in fits]),
        **others,
        "offset": False,
        "classnames": classes,
        **({} if count == 1 else {"grouped": False}),
    }
    return ClassedDict.of(fields, "lognet" if count == 1 else "multnet", "glmnet")


def cv_glmnet(fit: dict[str, Any], mean: Floats, error: Floats, measure: Measure) -> dict[str, Any]:
    """Return a "cv.glmnet", with the best penalty and the highest within one error of it."""
    lambdas, loss = fit["lambda"], -mean if measure == "auc" else mean
    best = int(loss.argmin())
    sparest = int((loss <= loss[best] + error[best]).argmax())
    sizes = np.ceil(np.median(fit["dfmat"], axis=0)) if "dfmat" in fit else fit["df"]
    name = NAMES.get(measure, f"{'Multinomial' if 'dfmat' in fit else 'Binomial'} Deviance")
    index = pd.DataFrame({"Lambda": [best + 1, sparest + 1]}, ["min", "1se"], dtype=np.int32)
    fields = {
        "lambda": lambdas,
        "cvm": mean,
        "cvsd": error,
        "cvup": mean + error,
        "cvlo": mean - error,
        "nzero": pd.Series(sizes, [f"s{i}" for i in range(len(lambdas))]),
        "name": pd.Series([name], [measure if measure in NAMES else "deviance"]),
        "glmnet.fit": fit,
        "lambda.min": float(lambdas[best]),
        "lambda.1se": float(lambdas[sparest]),
        "index": classed(index, "matrix"),
    }
    return ClassedDict.of(fields, "cv.glmnet")
