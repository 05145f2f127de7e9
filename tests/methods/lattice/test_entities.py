"""Entities from functions, tables and spaCy. POLISEMI_REQUIRE_NER=1 forbids skipping spaCy."""

import os
import re
import sys
from importlib.util import find_spec

import pandas as pd
import pytest

import polisemi as ps
from polisemi.cli import main

needs_model = pytest.mark.skipif(
    not (find_spec("spacy") and find_spec("en_core_web_sm"))
    and not os.environ.get("POLISEMI_REQUIRE_NER"),
    reason="needs spaCy and its model en_core_web_sm",
)
TEXTS = ps.corpus({"a": "tax EU, EU and NATO.\n\nno name.", "b": "war European Union and Russia."})
SPEECH = (
    "Yesterday Barack Obama told the European\nUnion that Russia’s army had left France.\n\n"
    "The United Nations gave $5 million to Afghanistan in 2009."
)


def capitals(text):
    return re.findall(r"[A-Z]\w+(?: [A-Z]\w+)*", text)


def rows(context):
    return {name: set(row.index[row]) for name, row in context.to_pandas().iterrows()}


def test_entities_in_paragraphs():
    context = ps.formal_context(TEXTS, "entities", entities=capitals)
    assert rows(context) == {
        "a.1": {"EU", "NATO"},
        "a.2": set(),
        "b.1": {"European Union", "Russia"},
    }
    table = ps.entity_mentions(TEXTS, lambda text: [(name, "ORG") for name in capitals(text)])
    assert table["type"].tolist() == ["ORG"] * 5
    assert ps.formal_context(TEXTS, "entities", entities=table) == context
    assert list(rows(ps.formal_context(table, "entities"))) == ["a.1", "b.1"]
    assert ps.formal_context(TEXTS, "entities", entities=table, threshold=1).attributes == ("EU",)


PAGE = "\n".join(["We ask\nfor it now."] * 70)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("One.\nTwo.\n\nThree.\n\n\nFour.", [2, 1, 1]),
        ("We met Mr.\nPutin at the U.S.\nEmbassy.\nThen we\nleft.", [8, 3]),
        ("One.\nTwo.\n Three.", [2, 1]),
        (f"{PAGE}\n\n{PAGE}", [5] * 140),
        ("We ask for it now. " * 80, [100] * 4),
        ("We ask for it now. " * 80 + "\n\nThanks.", [400, 1]),
    ],
    ids=["blank lines", "titles", "indents", "pages", "no marks", "a long paragraph"],
)
def test_paragraphs_however_they_are_marked(text, words):
    texts = ps.corpus({"a": "", "b": text})
    sizes = ps.entity_mentions(texts, str.split).groupby("doc_id", sort=False).size()
    assert sizes.to_dict() == {f"b.{i}": size for i, size in enumerate(words, start=1)}


@pytest.mark.parametrize("make", [dict, ps.dictionary])
@pytest.mark.parametrize("spelling", ["European Union", "the european union", "Europ*"])
def test_merging_spellings(make, spelling):
    options = {"entities": capitals, "merge": make({"EU": [spelling], "Other": ["Union"]})}
    context = ps.formal_context(TEXTS, "entities", remove="nato", **options)
    assert rows(context) == {"a.1": {"EU"}, "a.2": set(), "b.1": {"EU", "Russia"}}
    assert ps.formal_context(TEXTS, "entities", min_docfreq=2, **options).attributes == ("EU",)


def test_a_table_may_name_whole_documents():
    table = pd.DataFrame({"doc_id": ["b", "b", "b"], "entity": [" EU", "EU", None]})
    assert rows(ps.formal_context(TEXTS, "entities", entities=table)) == {"a": set(), "b": {"EU"}}


def test_typography_does_not_split_an_entity():
    table = pd.DataFrame({"doc_id": [1, 2], "entity": ["Côte d'Ivoire", "Co\u0302te\nd’Ivoire"]})
    assert ps.formal_context(table, "entities").attributes == ("Côte d'Ivoire",)


def test_no_entities():
    context = ps.formal_context(TEXTS, "entities", entities=lambda text: [])
    assert (context.shape, len(ps.concept_lattice(context))) == ((3, 0), 1)


def test_entities_have_the_topics_of_their_paragraphs():
    x = ps.dfm(ps.tokens({"a": "tax " * 30, "b": "war " * 20, "c": "war " * 10}))
    seeds = ps.dictionary({"economy": "tax", "defense": "war"})
    model = ps.textmodel_seededlda(x, seeds, weight=1, max_iter=100, seed=1)
    table = pd.DataFrame(
        {"doc_id": list("aabbbc"), "entity": ["IMF", "EU", "EU", "EU", "NATO", "NATO"]}
    )
    assert rows(ps.formal_context(model, "entity_topics", entities=table)) == {
        "IMF": {"economy"},
        "EU": {"economy"},
        "NATO": {"defense"},
    }
    counted = ps.formal_context(model, "entity_topics", entities=table, threshold=15)
    assert rows(counted)["EU"] == {"economy", "defense"}
    fitted = ps.formal_context(TEXTS, "entity_topics", entities=capitals, k=2, seed=1)
    assert fitted.objects == ("EU", "NATO", "European Union", "Russia")
    assert fitted.attributes == ("topic1", "topic2")


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"entities": pd.DataFrame({"doc": ["a"]})}, 'needs the columns "doc_id" and "entity"'),
        ({"entities": pd.DataFrame({"doc_id": ["z"], "entity": ["EU"]})}, 'mentions name "z"'),
        ({"entities": ["EU"]}, "must be a spaCy model, its name or a function"),
        ({"entities": lambda text: "EU"}, "must return a list of names"),
        ({"entities": lambda text: [1]}, "pairs of name and type"),
        ({"entities": capitals, "merge": "EU"}, "merge must be a dictionary"),
    ],
)
def test_bad_calls(options, message):
    with pytest.raises((TypeError, ValueError), match=message):
        ps.formal_context(TEXTS, "entities", **options)


def test_missing_spacy_gives_the_commands(monkeypatch):
    monkeypatch.setitem(sys.modules, "spacy", None)
    with pytest.raises(ImportError, match=r"\.\[ner\].*python -m spacy download en_core_web_sm"):
        ps.entity_mentions(TEXTS)


@needs_model
def test_a_missing_model_gives_the_command():
    with pytest.raises(OSError, match="run python -m spacy download xx_absent_sm"):
        ps.entity_mentions(TEXTS, "xx_absent_sm")


@needs_model
def test_the_real_model():
    assert rows(ps.formal_context(ps.corpus({"a": SPEECH}), "entities")) == {
        "a.1": {"Barack Obama", "European Union", "Russia", "France"},
        "a.2": {"United Nations", "Afghanistan"},
    }


@needs_model
def test_a_loaded_pipeline_reads_a_text_past_its_own_limit():
    import spacy

    model = spacy.blank("en")
    model.add_pipe("entity_ruler").add_patterns([{"label": "ORG", "pattern": "African Union"}])
    model.max_length = 30_000
    table = ps.entity_mentions(ps.corpus("We thank the African Union. " * 2000), model)
    assert table["entity"].tolist() == ["African Union"] * 2000


@needs_model
def test_the_command_keeps_the_mentions(tmp_path):
    pd.DataFrame({"text": [SPEECH]}).to_csv(tmp_path / "in.csv", index=False)
    with pytest.raises(SystemExit, match="0"):
        main(["lattice", str(tmp_path / "in.csv"), "--kind", "entities", "--out", str(tmp_path)])
    assert "Afghanistan" in pd.read_csv(tmp_path / "mentions.csv")["entity"].tolist()
