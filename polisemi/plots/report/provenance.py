"""The last section of a report: what was done, with which settings and software."""

import platform
from collections.abc import Iterable, Iterator, Mapping
from importlib.metadata import version
from typing import Any

import pandas as pd
from markupsafe import Markup

from polisemi.display.numbers import cell_text
from polisemi.interface import check
from polisemi.interface.messages import listing
from polisemi.plots.report.layout import Section, details, section
from polisemi.plots.report.tables import table
from polisemi.version import __version__

type Settings = Mapping[str, Any]
"""Choices that were made, by name."""

_PACKAGES = ("numpy", "scipy", "pandas", "numba", "icu4py")


def methods(
    text: str,
    *,
    settings: Settings | None,
    citations: Iterable[str] = (),
    packages: Iterable[str] = (),
) -> Section:
    """Return the section "Methods".

    Args:
        text: A paragraph that the reader can paste into a paper. The versions are added to it.
        settings: Every choice that was made. Leave out paths, because reports are shared.
        citations: The references of the paragraph, from `citations` or as plain text.
        packages: Installed packages that the result depends on, besides the usual ones.
    """
    used = ", ".join(f"{name} {version(name)}" for name in dict.fromkeys((*_PACKAGES, *packages)))
    software = f"The analysis ran in polisemi {__version__} (Python {platform.python_version()}"
    listed = pd.DataFrame(_flat(settings or {}), columns=["Setting", "Value"])
    references = Markup().join(map(Markup("<li>{}</li>").format, sorted(set(citations))))
    return section(
        "Methods",
        Markup('<p class="methods">{} {}; {}).</p>').format(text, software, used),
        details("All settings, by the names of their options", table(listed)) if settings else None,
        references
        and Markup('<h3>References</h3><ul class="references">{}</ul>').format(references),
    )


def cleaning(settings: Mapping[str, Any]) -> str:
    """Return the sentence of a methods paragraph that tells what `prepare_texts()` did."""
    removed = ["punctuation", "numbers"] + ["symbols"] * ("symbols" in settings)
    if settings["stopwords"] == "own":
        removed.append("our own list of stopwords")
    elif settings["stopwords"]:
        removed.append(f'stopwords (the {settings["stopwords"]} list for "{settings["language"]}")')
    if unwanted := settings.get("remove"):
        removed.append(f"the words {listing(check.vector(unwanted))}")
    if settings["min_termfreq"] > 1:
        removed.append(f"words that occur fewer than {settings['min_termfreq']:,} times")
    subset = f"We used the texts with {settings['subset']}. " if "subset" in settings else ""
    return (
        f"{subset}Texts were tokenized as in quanteda (Benoit et al. 2018) and lower-cased, and we "
        f"removed {', '.join(removed[:-1])} and {removed[-1]}."
    ) + " Words were stemmed." * bool(settings.get("stem"))


def _flat(settings: Mapping[str, Any], prefix: str = "") -> Iterator[tuple[str, str]]:
    for name, value in settings.items():
        if isinstance(value, Mapping):
            yield from _flat(value, f"{prefix}{name}: ")
        else:
            # Numbers are given in full, since they are there to repeat the run.
            exact = isinstance(value, int | float) and not isinstance(value, bool)
            yield (
                f"{prefix}{name}",
                "none" if value is None else str(value) if exact else cell_text(value) or "none",
            )
