"""Labels from the CAP codebook: their accuracy, that of its seeds, and the time they take."""

import sys
import time
import warnings
from collections.abc import Iterator
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

import polisemi as ps
from benchmarks import cap
from benchmarks.harness import Setup, table, timed

CODEBOOK = Path("cap", "cap_master_codebook_v1.1.csv")
METHODS = ["jaccard", "weighted", *(["embedding"] if find_spec("onnxruntime") else [])]
FILES = {**cap.SETS, "bills": "us_congress_bills.parquet"}
PASSAGE = 10  # sentences


def coded_topics(data: Path) -> Iterator[tuple[ps.LdaModel, "pd.Series[str]"]]:
    """Yield LDA models, and for each topic the commonest code of the sentences that it wins."""
    for name, file in FILES.items():
        frame = pd.read_parquet(data / "cap" / file)
        toks = ps.tokens(
            frame["text"].tolist(), remove_punct=True, remove_numbers=True, remove_symbols=True
        )
        words = ps.dfm(ps.tokens_remove(toks, ps.stopwords("en")))
        for x, seed in ((words, 1), (ps.dfm_wordstem(words), 11)):
            for size in (1, PASSAGE) if name in cap.SETS else (1,):
                unit = np.arange(len(frame)) // size
                units = ps.dfm_group(ps.dfm_trim(x, min_termfreq=3), unit)
                for k in (20, 40):
                    model = ps.textmodel_lda(units, k, max_iter=500, seed=seed)
                    codes = pd.crosstab(ps.topics(model).to_numpy()[unit], frame["major"])
                    yield model, codes.idxmax(axis=1).astype(str).reindex(model.phi.index)


def judged(topics: Any, true: "pd.Series[str]", book: ps.Codebook, method: str) -> pd.DataFrame:
    """Return the table of labels, with whether each is right and whether any could be."""
    labels = ps.label_topics(topics, book, method=method).table
    right = labels["label"] == true.to_numpy()
    return labels.assign(right=right, has_policy=true.isin(book.labels).to_numpy())


def label_rows(data: Path, book: ps.Codebook) -> Iterator[list[Any]]:
    """Yield each method's accuracy on the coded topics, and on the paper's."""
    fits = list(coded_topics(data))
    commons = pd.read_csv(data / "cap" / "commons_topics.csv", dtype=str)
    for method in METHODS:
        full = pd.concat(judged(model, true, book, method) for model, true in fits)
        lists = pd.concat(judged(ps.terms(model, 20), true, book, method) for model, true in fits)
        paper = ps.label_topics(commons, book, method=method)["label"]
        agreed = sum(a in b.split(";") for a, b in zip(paper, commons["expert_major"], strict=True))
        yield [
            method,
            f"{full['right'].sum() / full['has_policy'].sum():.1%} of {full['has_policy'].sum()}",
            f"{lists['right'].sum() / lists['has_policy'].sum():.1%}",
            f"{full['review'].mean():.0%} of {len(full)}",
            f"{full['right'][full['review']].mean():.0%}",
            f"{full['right'][~full['review']].mean():.0%}",
            f"{agreed} of {len(commons)}",
        ]


def seed_rows(data: Path, book: ps.Codebook) -> Iterator[list[Any]]:
    """Yield the mean F1 of seeded models on the two ordered sets."""
    keyed = {f"t{label}": words for label, words in ps.as_dictionary(book).items()}
    written = ps.dictionary(file=data / "cap" / "cap_seeds.yml")
    dictionaries = {
        "`as_dictionary(book)`": ps.dictionary({key: keyed[key] for key in written}),
        "cap_seeds.yml": written,
    }
    for name, seeds in dictionaries.items():
        smoothed, chained = [], []
        for coded in cap.load(data, seeds).values():
            newsmap = ps.textmodel_newsmap(coded.dfm, coded.y)
            smoothed.append(coded.f1(ps.smooth_topics(newsmap, type="top")))
            with warnings.catch_warnings(action="ignore", category=ps.PolisemiWarning):
                chained.append(coded.f1(ps.predict(ps.textmodel_seededhmm(coded.dfm, coded.y))))
        yield [name, "Newsmap, smoothed", *(f"{share:.3f}" for share in smoothed)]
        yield [name, "seeded HMM", *(f"{share:.3f}" for share in chained)]


def time_rows(setup: Setup, frame: pd.DataFrame) -> Iterator[list[Any]]:
    """Yield the seconds to read a codebook and label topics, at the paper's size and beyond."""
    vocabulary = np.array(ps.types(ps.tokens(ps.data_corpus_inaugural, remove_punct=True)))
    random = np.random.default_rng(1)
    for k, label in ((22, "major"), (200, "subtopic"), (2000, "subtopic")):
        topics = {f"topic{i}": random.choice(vocabulary, 100, replace=False) for i in range(k)}
        started = time.perf_counter()
        book = ps.codebook(frame, label)
        ps.label_topics(topics, book)
        seconds = time.perf_counter() - started
        path = setup.scratch / "topics.csv"
        lists = {"topic": list(topics), "words": map(" ".join, topics.values())}
        pd.DataFrame(lists).to_csv(path, index=False)
        options = ["--codebook", setup.data / CODEBOOK, "--label", label]
        out = setup.scratch / f"labels{k}"
        whole, _ = timed(sys.executable, "-m", "polisemi", "label", path, *options, "--out", out)
        yield [k, len(book), seconds, whole]


def run(setup: Setup) -> None:
    frame = pd.read_csv(setup.data / CODEBOOK)
    book = ps.codebook(frame, "major", ["major_name", "subtopic_name", "description"])
    table(
        "Labels of LDA topics of coded sentences, and of the paper's topics",
        [
            "method",
            "right, of topics with a policy code",
            "right from 20 words",
            "marked for review",
            "right if marked",
            "right if not",
            "the experts' label",
        ],
        label_rows(setup.data, book),
    )
    table("The codebook as seeds", ["seeds", "model", *cap.SETS], seed_rows(setup.data, book))
    table(
        "Seconds to label topics of 100 words",
        ["topics", "labels", "Python", "`polisemi label`, with its report"],
        time_rows(setup, frame),
    )
