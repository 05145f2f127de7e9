"""`polisemi verify`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Exit

import polisemi as ps
from polisemi.cli.command import command
from polisemi.cli.options import Rng, panel

NOT_REPRODUCED = 3  # 1 is bad input, and 2 bad usage

_seeded, _lda = panel("Models that draw at random"), panel("LDA")
_newsmap, _smoothed = panel("Newsmap and wordmap"), panel("Models with smoothing")
_bare = panel("Models saved without their data")


@command
def verify(
    model: Annotated[Path, Argument(metavar="MODEL.rds", help="A model saved with saveRDS().")],
    seed: Annotated[int | None, _seeded("What set.seed() was given before the fit.")] = None,
    rng: Annotated[Rng | None, _lda("The only build of R to try.")] = None,
    y: Annotated[Path | None, _newsmap("The dfm of classes in the fit.", "Y.rds")] = None,
    smooth: Annotated[float | None, _smoothed("Its value, if R's call named a variable.")] = None,
    data: Annotated[Path | None, _bare("The dfm that it was fitted to.", "X.rds")] = None,
) -> None:
    """Fit a model saved in R again, and say whether it is reproduced exactly.

    The exit status is 0 if it is, 3 if it is not, and 1 if it cannot be checked.
    """
    classes, counts = (None if path is None else ps.read_rds(path) for path in (y, data))
    result = ps.verify(
        model, data=counts, seed=seed, rng=rng, y=classes, smooth=smooth, verbose=True
    )
    print(result)
    if not result:
        raise Exit(NOT_REPRODUCED)
