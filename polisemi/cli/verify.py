"""The arguments of `polisemi verify`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Exit, Option

from polisemi.cli.inputs import Rng

NOT_REPRODUCED = 3  # 1 is bad input, and 2 bad usage

_LDA = "LDA"
_NEWSMAP = "Newsmap and wordmap"


def verify(
    model: Annotated[Path, Argument(metavar="MODEL.rds", help="A model saved with saveRDS().")],
    seed: Annotated[
        int | None, Option(help="What set.seed() was given before the fit.", rich_help_panel=_LDA)
    ] = None,
    rng: Annotated[
        Rng | None, Option(help="The only build of R to try.", rich_help_panel=_LDA)
    ] = None,
    y: Annotated[
        Path | None,
        Option(metavar="Y.rds", help="The dfm of classes in the fit.", rich_help_panel=_NEWSMAP),
    ] = None,
    smooth: Annotated[
        float | None,
        Option(help="Its value, if R's call named a variable.", rich_help_panel=_NEWSMAP),
    ] = None,
) -> None:
    """Fit a model saved in R again, and say whether it is reproduced exactly.

    The exit status is 0 if it is, 3 if it is not, and 1 if it cannot be checked.
    """
    import polisemi as ps

    classes = None if y is None else ps.read_rds(y)
    build = None if rng is None else rng.value
    result = ps.verify(model, seed=seed, rng=build, y=classes, smooth=smooth, verbose=True)
    print(result)
    if not result:
        raise Exit(NOT_REPRODUCED)
