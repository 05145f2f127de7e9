"""The findings of `polisemi doctor`, each with its fix."""

import platform
from collections.abc import Iterator
from dataclasses import dataclass
from importlib import metadata

from icu4py import icu_version

from polisemi.interface.messages import listing
from polisemi.models.base import declared
from polisemi.models.lda.model import R_VERSION
from polisemi.models.lda.sampler import RNGS
from polisemi.r import advice, installation
from polisemi.r.installation import Installation, Unusable
from polisemi.version import __version__

# The versions whose results polisemi equals.
_REFERENCE = {
    "quanteda": "4.4",
    **{r.package: r.version for kind in declared() if (r := kind.declaration.in_r)},
}
_PACKAGES = (*_REFERENCE, "quanteda.textstats", "stringi", "reticulate", "polisemi")


@dataclass(frozen=True)
class Finding:
    """One line of the report, and what to do about it, if anything."""

    subject: str
    found: str
    fix: str | None = None


def diagnose() -> Iterator[Finding]:
    """Yield each finding as soon as it is known."""
    python = f"Python {platform.python_version()}"
    yield Finding("polisemi", f"{__version__}, with {python} and ICU {icu_version}")
    rscript = installation.find_rscript()
    if rscript is None:
        fix = f"R's files are read and written without it. For live R, {advice.INSTALL_R}"
        yield Finding("R", "not found", fix)
    else:
        try:
            r = installation.inspect_r(rscript, _PACKAGES)
        except Unusable as error:
            yield Finding("R", f"{rscript} fails: {error}", "check .Rprofile, or install R again")
        else:
            yield from describe(r)
    yield _rpy2(has_r=rscript is not None)


def describe(r: Installation) -> Iterator[Finding]:
    """Yield the findings about an R that runs."""
    yield Finding("R", f"{r.version}, in {r.home}")
    for name in _PACKAGES:
        yield _package(name, r)
    if r.icu is not None:
        yield _icu(r.icu)
    if r.rng is not None:
        yield Finding("rng", f'seededlda\'s fits are repeated by rng="{r.rng}"')
    elif "seededlda" in r.packages and "seededlda" not in r.broken:
        fix = f"install seededlda {R_VERSION}, built with libstdc++ or libc++"
        yield Finding("rng", f"seededlda's fits are repeated by none of {listing(RNGS)}", fix)


def _package(name: str, r: Installation) -> Finding:
    subject, install = name, advice.install_packages([name])
    if name == "polisemi":
        subject = "R's polisemi"
        install = "to call polisemi from R, run R CMD INSTALL r-bridge in polisemi's folder"
    if name in r.broken:
        return Finding(subject, f"fails: {' '.join(r.broken[name].split())}", install)
    if name not in r.packages:
        return Finding(subject, "not installed", install)
    version = r.packages[name]
    reference = _REFERENCE.get(name, version)
    if f"{version}.".startswith(f"{reference}."):
        return Finding(subject, version)
    fix = f"polisemi's results are those of {name} {reference}: install that if yours differ"
    return Finding(subject, version, fix)


def _icu(theirs: str) -> Finding:
    major = icu_version.split(".")[0]
    if theirs.split(".")[0] == major:
        return Finding("ICU", f"{theirs} in stringi, which breaks text as polisemi's does")
    fix = (
        "a few word and sentence breaks can differ: tokenize in one language and share the "
        f"tokens, or install a stringi built with ICU {major}"
    )
    return Finding("ICU", f"{theirs} in stringi, but {icu_version} in polisemi", fix)


def _rpy2(has_r: bool) -> Finding:
    try:
        version = metadata.version("rpy2")
    except metadata.PackageNotFoundError:
        return Finding("rpy2", "not installed", f"for live R from Python, {advice.INSTALL_RPY2}")
    if not has_r:
        return Finding("rpy2", f"{version}, with no R to start")
    try:
        installation.start_rpy2()
    except Unusable as error:
        return Finding("rpy2", f"{version}, which fails: {error}", advice.ONE_ENVIRONMENT)
    return Finding("rpy2", f"{version}, which starts R")
