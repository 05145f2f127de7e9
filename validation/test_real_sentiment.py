"""Readability and sentiment of real texts, with R's own word lists. These need --data."""

import subprocess

import pytest

import polisemi as ps
from validation import live
from validation.chain import R
from validation.describe import describe, mismatch


def from_library(name, package):
    code = "cat(system.file(package = commandArgs(TRUE)))"
    return ps.r_data(name, subprocess.check_output(["Rscript", "-e", code, package], text=True))


@pytest.fixture
def debate(data, tmp_path):
    texts = ps.r_data("data_corpus_dailnoconf1991", data / "r_examples")
    ps.write_rds(texts, tmp_path / "texts.rds")
    return texts, R.read(str(tmp_path / "texts.rds"))


def test_real_readability_with_the_lists_of_textstats(debate):
    live.require("quanteda.textstats")
    texts, there = debate
    ours = ps.textstat_readability(
        texts,
        "all",
        intermediate=True,
        syllable_dictionary=from_library("data_syllables_en", "nsyllable"),
        wordlists=from_library("data_char_wordlists", "quanteda.textstats"),
    )
    [theirs] = live.answers([there.textstat_readability("all", intermediate=True)])
    assert mismatch(describe(ours), theirs) is None


@pytest.mark.parametrize(
    ("verb", "name"),
    [("polarity", "LSD2015"), ("polarity", "HuLiu"), ("valence", "AFINN"), ("valence", "ANEW")],
)
@pytest.mark.filterwarnings("ignore:.*scales are mixed")  # as they are in R, for ANEW
def test_real_sentiment(debate, tmp_path, verb, name):
    live.require("quanteda.sentiment")
    texts, there = debate
    words = from_library(f"data_dictionary_{name}", "quanteda.sentiment")
    ps.write_rds(words, tmp_path / "words.rds")
    call = getattr(there, f"textstat_{verb}")(R.read(str(tmp_path / "words.rds")))
    [theirs] = live.answers([call])
    assert mismatch(describe(getattr(ps, f"textstat_{verb}")(texts, words)), theirs) is None
