"""`python -m validation.scorecard` writes docs/scorecard.md from the cases."""

import json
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

_REPLAYS = """
## Replays

Each package's help examples and tests were run under [the recorder](verify.md#checking-a-script),
and each call that they make was replayed. Their sources are not in this repository, so the counts
are kept in `validation/answers/replays.json`. seededlda's last tests are missing, as are the
examples of keyATM, which are marked as not to be run.
"""

_REMAINDER = """
| result | cause |
|---|---|
| different | R copies the scheme of a dfm from before quanteda 2 into its `base`. One curve by locfit differs in its ninth digit. One `stm(content=)` differs by 3% in 1% of its cells, probably because R's own fit moves once glmnet has run in the session. |
| refused only here | An unknown `scheme` beside `weights`, a table made by hand to look like collocations, and word scores with repeated names. |
| refused only by R | Arguments that R's tests get wrong on purpose, and that have a meaning or no effect here. `topfeatures(groups=)` cannot see a local variable in R. |
| not ported | The functions below that are not ported or do not apply, `sample.kind = "Rounding"`, Pólya-Gamma fits, and a few methods. |
| not checkable | Calls that use files, that only print, that race on threads or that were stopped for time, objects that a test has broken on purpose, and seven fits of `stm()` whose [start is chaotic](stm.md#fitting). |
"""  # noqa: E501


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
    return "\n".join([_INTRODUCTION, *header, *totals, *_replays(), *sections, ""])


def _replays() -> list[str]:
    found = json.loads(live.VERSIONS_FILE.with_name("replays.json").read_text("utf-8"))
    kinds = list(next(iter(found.values())))
    found["all"] = {kind: sum(counts[kind] for counts in found.values()) for kind in kinds}
    rows = [[name, *(f"{counts[kind]:,}" for kind in kinds)] for name, counts in found.items()]
    lines = [f"| {' | '.join(row)} |" for row in (["package", *kinds], *rows)]
    return [_REPLAYS, lines[0], "|---" * (len(kinds) + 1) + "|", *lines[1:], _REMAINDER]


def _subjects(chain: Call) -> set[str]:
    """The last call of a chain that is not just a way to look at a result."""
    viewing = {"types", "featnames", "as_character", "as_list", "docnames", "docvars"}
    names = (call.function for call in calls(chain))
    return {next((n for n in names if n in ps.__all__ and n not in viewing), "")}


if __name__ == "__main__":
    PAGE.write_text(page(), "utf-8")
