"""screen_seeds() beside a loop over newsmap's afe(), and beside the paper's Table 7."""

from functools import partial

import numpy as np

import polisemi as ps
from benchmarks.harness import Setup, agree, job, table

# Table 7 of Watanabe and Zhou (2020) has all the candidates of three topics, except these.
RISKY_TOPICS = ("greeting", "human", "democracy")
SAFE_AMONG_THEM = ("president*", "government*", "leadership*")
EVERY = 3  # R takes minutes over all 66 candidates


def in_table_7(topic: str, seed: str) -> bool:
    return topic in RISKY_TOPICS and seed not in SAFE_AMONG_THEM


def run(setup: Setup) -> None:
    folder, speeches = setup.data / "dictionaries", setup.speeches(1991, 2017)
    seeds, everything = folder / "un_knowledge.yml", folder / "un_candidates.yml"
    candidates = ps.as_list(ps.dictionary(file=everything))
    some = {topic: words[::EVERY] for topic, words in candidates.items()}
    ps.as_yaml(ps.dictionary(some), file=(sample := setup.scratch / "some.yml"))
    ours, theirs, full = (setup.scratch / name for name in ("ours", "theirs", "full"))

    whole = partial(job, "screen.py", speeches, seeds, everything, full)
    whole()  # fills the compile cache
    figures = setup.medians(
        ours=partial(job, "screen.py", speeches, seeds, sample, ours),
        r=partial(job, "screen.R", speeches, seeds, sample, theirs),
        whole=whole,
    )
    agree(np.allclose(np.fromfile(ours), np.fromfile(theirs), 1e-9, 1e-14), "the changes in AFE")

    here, r, all_of_them = figures.values()
    pairs = [(topic, seed) for topic, words in candidates.items() for seed in words]
    ratio = f"{r['seconds'] / here['seconds']:.0f}"
    count = sum(map(len, some.values()))
    table(
        "Screening candidates on the UN speeches of 1991-2017, in seconds, with peak memory",
        ["candidates", "polisemi", "R's loop", "ratio", "polisemi (GB)", "R (GB)"],
        [
            [count, here["seconds"], r["seconds"], ratio, here["memory"], r["memory"]],
            [len(pairs), all_of_them["seconds"], "", "", all_of_them["memory"], ""],
        ],
    )
    verdicts = zip(pairs, np.fromfile(full) > 0, strict=True)
    others = [seed for (topic, seed), risky in verdicts if risky != in_table_7(topic, seed)]
    print(f"\n{len(pairs) - len(others)} of {len(pairs)} agree with Table 7. Not: {others}")
