"""Objects cross to R and back in files, checked in a live R."""

import shutil
import subprocess
from pathlib import Path

import numpy as np
import pytest

import polisemi as ps
from polisemi.models.base import Model
from validation import live, run
from validation.cases import GROUPS, chains
from validation.cases.inputs import COUNTS, KEYS, SEEDS, SENTENCES, SPEECHES, TOKS
from validation.chain import Call, R, package
from validation.describe import describe, mismatch, tolerance

MAKE = Path(__file__).parents[1] / "tests" / "r" / "r_files" / "make.R"
OBJECTS = (ps.Corpus, ps.Tokens, ps.Dfm, ps.Fcm, ps.Dictionary, Model)


def copy_through_python(source, target):
    if source.suffix.lower() == ".rds":
        ps.write_rds(found := ps.read_rds(source), target)
    else:
        ps.write_rdata(found := ps.read_rdata(source), target)
    return found


def check_identical(pairs):
    answers = live.answers([R.identical(R.read(str(a)), R.read(str(b))) for a, b in pairs])
    assert [
        a.name for (a, _), same in zip(pairs, answers, strict=True) if same != {"values": [True]}
    ] == []


def test_live_every_kind_of_r_value_comes_back_identical(tmp_path):
    live.require("quanteda")
    subprocess.run(["Rscript", MAKE, tmp_path], check=True)
    shutil.copy(MAKE.with_name("packages.rds"), tmp_path)
    # Environments are equal only to themselves, and unmarked strings need their encoding.
    files = [path for path in tmp_path.iterdir() if path.stem not in ("shared", "unmarked")]
    pairs = [(path, path.with_stem(f"{path.stem}_again")) for path in files]
    for pair in pairs:
        copy_through_python(*pair)
    check_identical(pairs)


def test_live_rearranged_rows_are_those_that_r_gives(tmp_path):
    live.require("quanteda")
    saved = ps.read_rds(MAKE.with_name("packages.rds"))
    ps.write_rds(saved["columns"].iloc[[2, 0, 0]].reset_index(drop=True), tmp_path / "ours.rds")
    ps.write_rds(saved["rearranged"], tmp_path / "theirs.rds")
    check_identical([(tmp_path / "ours.rds", tmp_path / "theirs.rds")])


def test_live_numbers_are_spelt_as_r_spells_them(tmp_path):
    live.require("quanteda")
    chance = np.random.default_rng(1)
    digits, powers = chance.integers(1, 18, 3000), chance.integers(-20, 20, 3000)
    values = [
        float(f"{chance.normal():.{d - 1}f}e{p}") for d, p in zip(digits, powers, strict=True)
    ]
    ps.write_rds(values, tmp_path / "numbers.rds")
    spelt = R.as_character(R.read(str(tmp_path / "numbers.rds")))
    _, theirs = live.answers([spelt.saveRDS(str(tmp_path / "deferred.rds")), spelt])
    assert ps.read_rds(tmp_path / "deferred.rds") == theirs["values"]


@pytest.mark.parametrize("name", live.PACKAGES)
def test_live_the_results_of_cases_cross_both_ways(tmp_path, name):
    live.require(name)
    picked = [c for group in GROUPS for c in chains(group, "CASES") if package(c) == name]
    picked = picked[:: len(picked) // 400 + 1]
    paths = [
        [tmp_path / f"{i}_{end}.rds" for end in ("r", "again", "ours")] for i in range(len(picked))
    ]
    live.answers([c.saveRDS(str(path)) for c, (path, _, _) in zip(picked, paths, strict=True)])
    objects, wrong = [], []
    for chain, (from_r, again, from_python) in zip(picked, paths, strict=True):
        theirs, ours = copy_through_python(from_r, again), run.result(chain)
        if isinstance(ours, OBJECTS):
            ps.write_rds(ours, from_python)
            objects.append((chain, ours, R.read(str(from_python)).valid()))
            wrong.append((chain, mismatch(describe(ours), describe(theirs), tolerance(chain))))
    check_identical([path[:2] for path in paths])
    for (chain, ours, _), seen in zip(
        objects, live.answers([o[2] for o in objects], name), strict=True
    ):
        wrong.append((chain, mismatch(describe(ours), seen)))
    assert [item for item in wrong if item[1]] == []


NEWSMAP = COUNTS.textmodel_newsmap(SENTENCES.tokens_lookup(SEEDS).dfm())
BAYES = COUNTS.textmodel_nb(COUNTS.docid())
SEEDED = COUNTS.textmodel_seededlda(SEEDS, max_iter=100, seed=1)
USES = {
    "quanteda.textmodels": [
        (BAYES, lambda x: x.predict(TOKS.dfm(), type="probability", force=True)),
        (BAYES, lambda x: x.predict()),
        (BAYES, lambda x: x.summary().field("class.priors")),
    ],
    "quanteda": [
        (SPEECHES, lambda x: x.printed()),
        (SPEECHES, lambda x: x.corpus_subset(R.query("year > 1990", "year > 1990"))),
        (SPEECHES, lambda x: x.corpus_reshape().tokens().dfm()),
        (TOKS, lambda x: x.printed()),
        (TOKS, lambda x: x.rows([3, 1]).tokens_compound(KEYS).tokens_lookup(KEYS).dfm()),
        (TOKS.dfm(), lambda x: x.printed()),
        (TOKS.dfm(), lambda x: x.cells([0, 1], [2, 3, 4]).dfm_trim().dfm_lookup(KEYS)),
        (KEYS, lambda x: x.printed()),
        (KEYS, lambda x: TOKS.tokens_lookup(x.rows([0, 2]), levels=[1, 2])),
    ],
    "newsmap": [(NEWSMAP, lambda x: x.predict(TOKS.dfm())), (NEWSMAP, lambda x: x.coef())],
    "seededlda (gcc)": [
        (SEEDED, lambda x: x.terms()),
        (SEEDED, lambda x: x.topics(seed=2)),
        (SEEDED, lambda x: TOKS.dfm().textmodel_lda(model=x, max_iter=100, seed=3)),
    ],
}


@pytest.mark.parametrize("name", USES)
def test_live_r_uses_our_objects_as_its_own(tmp_path, name):
    live.require(name)
    uses: list[Call] = []
    for i, (chain, use) in enumerate(USES[name]):
        ps.write_rds(run.result(chain), tmp_path / f"{i}.rds")
        uses += [use(R.read(str(tmp_path / f"{i}.rds"))), use(chain)]
    answers = live.answers(uses, name)
    assert answers[::2] == answers[1::2]
    assert not any("error" in answer for answer in answers)


def test_files_from_every_version_of_quanteda(data, tmp_path):
    live.require("quanteda")
    files = [path for path in (data / "r_objects").iterdir() if path.suffix != ".csv"]
    found = [copy_through_python(path, tmp_path / path.name) for path in files]
    check_identical([(path, tmp_path / path.name) for path in files])
    answers = live.answers([R.read(str(path)).upgraded() for path in files])
    for path, value, theirs in zip(files, found, answers, strict=True):
        while isinstance(value, dict):
            value = next(iter(value.values()))
        assert isinstance(value, OBJECTS)
        if path.name.endswith("Corpus.RData"):
            assert "error" in theirs  # from 2014, which is too old for today's quanteda
            continue
        ours = describe(value)
        # Old objects lack settings and fields, for which we have defaults and R has gaps.
        for description in (ours, theirs):
            description.pop("settings", None)
        if isinstance(value, ps.LdaModel):
            ours, theirs = (
                dict(zip(d["keys"], d["items"], strict=True))["theta"] for d in (ours, theirs)
            )
        assert mismatch(ours, theirs) is None, path.name
