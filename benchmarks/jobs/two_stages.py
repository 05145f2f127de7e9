"""The Middle East study from text: two_stages.py SPEECHES FOLDER [PASSES].

With PASSES, gensim fits and labels both stages. It gets the same sample, passages and
vocabularies as polisemi, whose run must have left its two models in FOLDER.
"""

import json
import re
import sys
import time
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd

import polisemi as ps
from examples import middle_east as study

SEED = 1
speeches, folder, passes = Path(sys.argv[1]), Path(sys.argv[2]), sys.argv[3:]
marks = {"start": time.process_time()}
x = study.passages(speeches)
marks["text"] = time.process_time()


def bags(counts: ps.Dfm) -> list[list[tuple[int, float]]]:
    return list(Sparse2Corpus(counts.matrix.T))


def fitted(counts: ps.Dfm, k: int, alpha: float) -> "LdaModel":
    return LdaModel(
        bags(counts),
        k,
        dict(enumerate(counts.features)),
        passes=int(passes[0]),
        alpha=[alpha] * k,
        eta=0.1,
        eval_every=None,  # by default it stops to work out perplexities, for its log alone
        random_state=SEED,
    )


def label(model: "LdaModel", counts: ps.Dfm) -> np.ndarray:
    chunks = (bags(counts[start : start + 2000]) for start in range(0, len(counts), 2000))
    return np.concatenate([model.inference(chunk)[0].argmax(axis=1) for chunk in chunks])


if passes:
    from gensim.matutils import Sparse2Corpus
    from gensim.models import LdaModel

    first = fitted(ps.dfm_sample(x, study.SAMPLE, seed=SEED), study.TOPICS, 1 / study.TOPICS)
    label(first, x)
    zoomed = ps.read_rds(folder / "second.rds").data
    second = fitted(zoomed, study.SUBTOPICS, study.ALPHA)
    label(second, zoomed)
    phis = [pd.DataFrame(m.get_topics(), columns=list(m.id2word.values())) for m in (first, second)]
else:
    first = study.first_stage(x, SEED)
    second = study.second_stage(first, SEED)
    study.findings(second)
    phis = [first.phi, second.phi]
marks["topics"] = time.process_time()
peak = re.findall(r"VmHWM:\s*(\d+)", Path("/proc/self/status").read_text())[0]

figures = pd.Series(marks).diff()[1:].to_dict() | {"memory": int(peak) / 2**20}
for stage, model, phi in zip(("first", "second"), (first, second), phis, strict=True):
    if not passes:
        ps.write_rds(model, folder / f"{stage}.rds")
    # Either library's topics are measured on the same documents.
    measured = replace(ps.read_rds(folder / f"{stage}.rds"), phi=phi)
    figures[f"{stage} coherence"] = ps.semantic_coherence(measured).mean()
print(json.dumps(figures))
