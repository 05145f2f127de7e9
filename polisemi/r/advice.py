"""How to get what the live side needs, in the words that errors and the doctor share."""

from collections.abc import Sequence

from polisemi.interface.extras import how_to_install

CONDA = "conda create -n polisemi -c conda-forge python r-base r-quanteda r-reticulate rpy2"
INSTALL_R = "install R from https://cran.r-project.org, then put it on the PATH or set R_HOME"
INSTALL_RPY2 = f"install R and then, {how_to_install('r')}"
START_R = f"if there is no R, {INSTALL_R}. Otherwise run `polisemi doctor`"
ONE_ENVIRONMENT = f"rpy2 must suit both this Python and this R. To get all three, run {CONDA}"


def install_packages(names: Sequence[str]) -> str:
    """Say how to install R packages."""
    quoted = ", ".join(f'"{name}"' for name in names)
    return f"in R, run install.packages({quoted if len(names) == 1 else f'c({quoted})'})"
