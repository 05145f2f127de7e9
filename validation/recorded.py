"""R's recorded answers. `python -m validation.recorded` records them again.

Only the packages that are installed are run, and the other answers are kept. So run it once with
each build of seededlda.
"""

import gzip
import json
import sys
from functools import cache
from pathlib import Path
from typing import Any

from validation import live
from validation.cases import GROUPS, all_chains
from validation.chain import key, package

_FOLDER = Path(__file__).with_name("answers")


@cache
def answers(group: str) -> dict[str, Any]:
    """Return R's answer to each chain of a group, by the chain's key."""
    path = _FOLDER / f"{group}.json.gz"
    return json.loads(gzip.decompress(path.read_bytes())) if path.exists() else {}


def record(group: str) -> None:
    """Run a group's chains in R, and drop the answers to chains that are gone."""
    chains = {key(chain): chain for chain in all_chains(group)}
    runnable = {k: chain for k, chain in chains.items() if package(chain) in live.versions()}
    known = answers(group) | dict(zip(runnable, live.answers([*runnable.values()]), strict=True))
    kept = {k: known[k] for k in chains if k in known}
    if kept != answers(group):
        text = json.dumps(kept, ensure_ascii=False, separators=(",", ":"))
        (_FOLDER / f"{group}.json.gz").write_bytes(gzip.compress(text.encode(), mtime=0))
    print(f"{group}: ran {len(runnable)} of {len(chains)}, {len(chains) - len(kept)} unanswered")


if __name__ == "__main__":
    if not live.versions():
        sys.exit("Rscript, with quanteda and jsonlite, must be on the PATH")
    for name in sys.argv[1:] or GROUPS:
        record(name)
    versions = live.RECORDED_VERSIONS | live.versions()
    live.VERSIONS_FILE.write_text(json.dumps(versions, indent=2) + "\n")
