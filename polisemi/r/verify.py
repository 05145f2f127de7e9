"""verify(), which checks a script, its record, or saved models."""

import os
from collections.abc import Mapping
from typing import Any

from polisemi._dfm.object import Dfm
from polisemi.interface import check
from polisemi.interface.calls import public
from polisemi.interface.progress import insist_on_progress
from polisemi.interface.types import Rng
from polisemi.models.base import Model
from polisemi.r.files import read_rdata, read_rds
from polisemi.r.refitting import verify_model
from polisemi.r.scripts.record import is_script
from polisemi.rng.rstream import Seed
from polisemi.stats.confusion import Labelling
from polisemi.storage.files import PathLike, as_path, existing


@public
def verify(
    model: Model | Labelling | PathLike,
    *,
    against: PathLike | None = None,
    record: PathLike | None = None,
    data: Dfm | Mapping[str, Any] | None = None,
    seed: Seed = None,
    rng: Rng | None = None,
    y: Dfm | None = None,
    smooth: float | None = None,
    verbose: bool = False,
) -> Any:
    """Return whether polisemi gives what R gave, and if not, where and why.

    An R script is run in your R, and each of its calls of a ported package is made again here,
    which gives a `ScriptVerification`. Only a script that you name is ever run: no code is run from
    a record or a saved model. A model is fitted again from its own data and settings, which gives a
    `Verification`, or for an .RData file a `WorkspaceVerification`. Each is true if all is equal.

    Args:
        model: An R script (.R, .Rmd, .qmd or .ipynb) or its record. Or a fitted model, the result
            of `classify()`, an .rds file that holds either, or an .RData or .rda file of several.
        against: The script's port (.py, .qmd, .Rmd or .ipynb), which is run too. Each variable
            that both define is compared.
        record: Where to save the script's record, which can be checked without R.
        data: For a keyATM from R, which stores no documents, their dfm or `keyATM_read()`.
            Likewise the documents of an STM, or the dfm of a correspondence analysis.
        seed: For LDA, the number given to `set.seed()` just before the fit, or an `RStream` at
            that point. R does not store it; a model fitted here does. So too for `textmodel_lr()`.
        rng: For LDA, the only build of R to try. By default the likely ones are tried.
        y: For Newsmap, wordmap and the HMM, the dfm of classes, which they do not store. A
            classification finds it in its own texts.
        smooth: For those too, if R's call named a variable instead of a number.
        verbose: Report progress even where there is no terminal.

    >>> x = ps.dfm(ps.tokens(ps.data_corpus_inaugural[:2]))
    >>> ps.verify(ps.textmodel_lda(x, 3, max_iter=100, seed=7, rng="clang"), seed=7)
    Reproduced exactly with rng="clang": equal counts, and estimates within 1e-09.
    """
    given = {"data": data, "seed": seed, "rng": rng, "y": y, "smooth": smooth}
    given = {name: value for name, value in given.items() if value is not None}
    path = existing(model) if isinstance(model, str | os.PathLike) else None
    with insist_on_progress(verbose):
        if path and is_script(path):
            from polisemi.r.scripts.checking import verify_script  # which a model need not load

            check.unused("with a script, whose calls are recorded", **dict.fromkeys(given, True))
            port = None if against is None else existing(against)
            return verify_script(path, port, None if record is None else as_path(record))
        check.unused("without an R script", against=against is not None, record=record is not None)
        if path and path.suffix.lower() in (".rdata", ".rda"):
            from polisemi.r.workspaces import verify_workspace

            return verify_workspace(read_rdata(path), **given)
        return verify_model(read_rds(path) if path else model, **given)
