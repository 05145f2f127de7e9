"""`python -m validation.scorecard` writes docs/scorecard.md from the cases."""

from collections import Counter
from pathlib import Path

import polisemi as ps
from polisemi.r.scripts.exports import IN_PART, NOT_APPLICABLE, NOT_PORTED, PLOTS, SPELT
from validation import live
from validation.cases import GROUPS, cases, part
from validation.chain import EXPORTS, Call, calls

PAGE = Path(__file__).parents[1] / "docs" / "scorecard.md"

_INTRODUCTION = """\
# Scorecard

Each function that the R packages export, with the number of [validation](validation.md) cases that
call it. "Differences" counts the cases in which [R is wrong](differences.md). This page is written
by `python -m validation.scorecard`.
"""


def page() -> str:
    """Return the page. test_parity.py shows that each case that it counts equals R's answer."""
    counts = Counter(
        f for g in GROUPS for c in cases(g) for f in {call.function for call in calls(c)}
    )
    differences = Counter(
        f for g in GROUPS for case in part(g, "DIFFERENCES") for f in _subjects(case.chain)
    )
    sections, totals = [], []
    for package, exports in EXPORTS.items():
        rows, reasons, equal = [], [], 0
        for export in exports:
            if export in NOT_APPLICABLE:
                reasons.append(f"| `{export}` | {NOT_APPLICABLE[export]} |")
            elif export in NOT_PORTED:
                rows.append(f"| `{export}` | not ported: {NOT_PORTED[export]} | 0 | | |")
            elif export in PLOTS:
                spelling = PLOTS[export]
                rows.append(
                    f"| `{export}` | `{spelling}` | 0 | a [plot](plots.md), not compared | |"
                )
            else:
                name, spelling = SPELT.get(export) or (export.replace(".", "_"),) * 2
                if export not in SPELT and name not in ps.__all__:
                    raise LookupError(
                        f"{export} is not ported: list it in polisemi/r/scripts/exports.py"
                    )
                good = counts[name] > 0
                equal += good
                verdict, wrong = "yes" if good else "**no**", differences[name] or ""
                shown = f"`{spelling}`" + (f", {IN_PART[export]}" if export in IN_PART else "")
                rows.append(f"| `{export}` | {shown} | {counts[name]} | {verdict} | {wrong} |")
        version = next(
            v for name, v in live.RECORDED_VERSIONS.items() if name.split()[0] == package
        )
        totals.append(f"| {package} {version} | {len(rows)} | {equal} | {len(reasons)} |")
        sections += [
            f"\n## {package}\n",
            "| R | Python | cases | all equal | differences |",
            "|---|---|---|---|---|",
            *rows,
        ]
        sections += ["\n| R | why it does not apply |", "|---|---|", *reasons] if reasons else []
    header = [
        "| package | exports that apply | ported and equal | do not apply |",
        "|---|---|---|---|",
    ]
    return "\n".join([_INTRODUCTION, *header, *totals, *sections, ""])


def _subjects(chain: Call) -> set[str]:
    """The last call of a chain that is not just a way to look at a result."""
    viewing = {"types", "featnames", "as_character", "as_list", "docnames", "docvars"}
    names = (call.function for call in calls(chain))
    return {next((n for n in names if n in ps.__all__ and n not in viewing), "")}


if __name__ == "__main__":
    PAGE.write_text(page(), "utf-8")
