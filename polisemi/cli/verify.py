"""`polisemi verify`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Exit

import polisemi as ps
from polisemi.cli.command import command
from polisemi.cli.options import Rng, panel

_scripts = panel("Scripts")
_seeded, _lda = panel("Models that draw at random"), panel("LDA")
_newsmap, _smoothed = panel("Newsmap and wordmap"), panel("Models with smoothing")
_bare = panel("Models saved without their data")


@command
def verify(
    model: Annotated[
        Path,
        Argument(
            metavar="FILE",
            help="An R script or notebook, its record, or saved models (.rds, .RData, .rda).",
        ),
    ],
    against: Annotated[
        Path | None, _scripts("Its Python port, to run and compare.", "PORT")
    ] = None,
    record: Annotated[Path | None, _scripts("Save its record, to check without R.", "FILE")] = None,
    seed: Annotated[int | None, _seeded("What set.seed() was given before the fit.")] = None,
    rng: Annotated[Rng | None, _lda("The only build of R to try.")] = None,
    y: Annotated[Path | None, _newsmap("The dfm of classes in the fit.", "Y.rds")] = None,
    smooth: Annotated[float | None, _smoothed("Its value, if R's call named a variable.")] = None,
    data: Annotated[Path | None, _bare("The dfm that it was fitted to.", "X.rds")] = None,
) -> None:
    """Check a whole R script and its Python port, or refit saved models.

    A script is run in your R, and each call of a ported package is made again here. Only a script
    that you name is ever run, and it can do whatever you can. Records and models run no code.

    The exit status is 0 if all is equal, 3 if anything differs, 1 if it cannot be checked.
    """
    classes, counts = (None if path is None else ps.read_rds(path) for path in (y, data))
    result = ps.verify(
        model,
        against=against,
        record=record,
        data=counts,
        seed=seed,
        rng=rng,
        y=classes,
        smooth=smooth,
        verbose=True,
    )
    print(result)
    raise Exit(result.status)
