"""Formal contexts from tables, dfms, stems, topics and dictionaries."""

from collections import Counter

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest

import polisemi as ps
from polisemi.methods.lattice.units import mentioning

TEXTS = ps.corpus(
    {
        "a": "Taxes, taxes and the tax budget. The United States pays $5.",
        "b": "Russia’s war, Russia's army and Russia don’t stop wars.",
        "c": "",
    }
)


def rows(context):
    return {name: set(row.index[row]) for name, row in context.to_pandas().iterrows()}


def test_stems_have_no_stopwords_symbols_or_possessives():
    assert rows(ps.formal_context(TEXTS)) == {
        "a": {"tax", "budget", "unit", "state", "pay"},
        "b": {"russia", "war", "armi", "stop"},
        "c": set(),
    }
    assert rows(ps.formal_context(TEXTS, top=2, remove=["army", "budg*", "russia"])) == {
        "a": {"tax", "pay"},
        "b": {"war", "stop"},
        "c": set(),
    }


def test_each_document_gets_its_twenty_most_frequent():
    x = ps.dfm(ps.tokens(ps.data_corpus_inaugural[:8]))
    expected = {}
    for name, words in ps.as_list(ps.tokens(ps.data_corpus_inaugural[:8])).items():
        counts = Counter(map(str.lower, words))
        expected[name] = set(sorted(counts, key=lambda word: (-counts[word], word))[:20])
    context = ps.formal_context(x, top=20)
    assert rows(context) == expected
    assert set(context.attributes) == set().union(*expected.values())


@pytest.mark.parametrize(
    ("language", "expected"),
    [("de", {"haus"}), ("german", {"haus"}), (None, {"die", "häuser"}), ("pl", {"die", "häuser"})],
)
def test_languages(language, expected):
    assert rows(ps.formal_context(ps.corpus("Die Häuser"), language=language))["text1"] == expected


def test_a_dfm_gives_the_stems_of_its_texts_and_the_topics_of_its_model():
    x = ps.dfm(ps.tokens(TEXTS))
    for options in ({}, {"top": 2, "remove": "army"}):
        assert rows(ps.formal_context(x, "stems", **options)) == rows(
            ps.formal_context(TEXTS, **options)
        )
    model = ps.textmodel_lda(x, 2, seed=1)
    assert ps.formal_context(x, "topics", k=2, seed=1) == ps.formal_context(model)


def test_a_table_of_arrow():
    assert rows(ps.formal_context(pa.table({"x": [True, False]}))) == {"0": {"x"}, "1": set()}


def test_a_dfm_and_its_table_agree():
    x = ps.dfm(ps.tokens(["a a b", "b c"]))
    assert ps.formal_context(x) == ps.formal_context(x.to_pandas() > 0)
    assert ps.formal_context(x, threshold=1) == ps.formal_context(x.to_pandas(), threshold=1)
    assert rows(ps.formal_context(x, threshold=1)) == {"text1": {"a"}, "text2": set()}
    padded = ps.dfm(ps.tokens_remove(ps.tokens("a b"), "a", padding=True))
    assert ps.formal_context(padded).attributes == ("b",)


@pytest.mark.parametrize("dtype", [bool, int, float, object, "boolean", "Int64", "bool[pyarrow]"])
def test_types_of_column(dtype):
    table = pd.DataFrame({"x": [True, False]}, ["a", "b"]).astype(dtype)
    assert rows(ps.formal_context(table)) == {"a": {"x"}, "b": set()}


@pytest.mark.parametrize("options", [{}, {"alpha": [0.1, 1, 3]}, {"adjust_alpha": 0.5}])
def test_topics_count_assigned_tokens(options):
    # Each word is in one document only, so the model's words tell that document's tokens.
    texts = [
        " ".join(f"d{d}w{i % 7}" for i in range(size)) for d, size in enumerate([30, 9, 0, 50])
    ]
    model = ps.textmodel_lda(ps.dfm(ps.tokens(texts)), 3, max_iter=100, seed=1, **options)
    counts = model.words.groupby(model.words.index.str[1]).sum().reindex(list("0123"), fill_value=0)
    counts = counts.to_numpy()
    for threshold in range(30):
        context = ps.formal_context(model, threshold=threshold)
        assert (context.matrix.toarray() == (counts > threshold)).all()
    totals = counts.sum(axis=1, keepdims=True)
    assert (ps.formal_context(model).matrix.toarray() == (3 * counts > totals)).all()
    assert (ps.formal_context(model, threshold=0.5).matrix.toarray() == (2 * counts > totals)).all()
    assert context.words["topic1"] == ", ".join(ps.terms(model, 6)["topic1"])


def test_topics_repeat_from_the_recorded_seed(tmp_path):
    first = ps.formal_context(TEXTS, "topics", k=2)
    assert ps.formal_context(TEXTS, "topics", k=2, seed=first.settings["seed"]) == first
    ps.write_rds(first, tmp_path / "context.rds")
    assert ps.read_rds(tmp_path / "context.rds") == first


def test_dictionary_keys():
    keys = ps.dictionary({"Money": ["tax*"], "US": ["united states"], "Russia": ["russia"]})
    assert rows(ps.formal_context(TEXTS, dictionary=keys)) == {
        "a": {"Money", "US"},
        "b": {"Russia"},
        "c": set(),
    }
    assert rows(ps.formal_context(TEXTS, dictionary=keys, threshold=2))["a"] == {"Money"}
    x = ps.dfm(ps.tokens(TEXTS))
    assert rows(ps.formal_context(x, dictionary=keys[["Money"]]))["a"] == {"Money"}


@pytest.mark.parametrize(
    "text",
    [
        "Tax rose.\nTax fell.\n\nWar came.",
        "Tax rose. Tax fell.\nWar came.\n\n",
        "Tax rose. Tax\nfell.”\r\nWar came.",
        "Tax rose. \nTax \nfell. \n War came.",
        "Tax rose.\nTax fell.\n \nWar came.",
    ],
)
def test_paragraphs_however_they_are_set(text):
    context = ps.formal_context(ps.corpus({"a": text}), unit="paragraphs")
    assert rows(context) == {"a.1": {"tax", "rose", "fell"}, "a.2": {"war", "came"}}


def test_units_that_the_user_has_made_stay():
    assert ps.formal_context(ps.corpus_reshape(TEXTS)).objects == ("a.1", "a.2", "b.1", "c.1")
    parts = ps.corpus(["tax", "war"], docnames=["a", "a"], unique_docnames=False)
    assert rows(ps.formal_context(parts, unit="rows")) == {"a.1": {"tax"}, "a.2": {"war"}}
    segments = ps.corpus_segment(ps.corpus({"a": "##A tax ##B war"}))
    assert rows(ps.formal_context(segments)) == {"a.1": {"tax"}, "a.2": {"war"}}


def test_about():
    assert ps.formal_context(TEXTS, about="United States", unit="sentences").objects == ("a.2",)
    assert ps.formal_context(ps.corpus(["Russia’s war", "Prussia"]), about="russia").shape[0] == 1


@pytest.mark.parametrize(
    ("x", "options", "message"),
    [
        (["a text"], {}, r"call corpus\(\)"),
        (pd.DataFrame({"name": ["a"], "x": [True]}), {}, r'"name".*set_index'),
        (pd.DataFrame({"x": [1, np.nan]}), {}, r'missing in "x".*fillna'),
        (pd.DataFrame({"year": [1990]}), {}, r'"year".*threshold'),
        (TEXTS, {"kind": "words"}, 'must be one of "keywords", "stems"'),
        (TEXTS, {"k": 5}, "k applies only where kind is topics or entity_topics"),
        (TEXTS, {"kind": "dictionary"}, r"dictionary\(\)"),
        (TEXTS, {"threshold": 0.5}, "threshold must be a whole number"),
        (TEXTS, {"top": 0}, "top must be at least 1"),
        (TEXTS, {"unit": "pages"}, "unit must be one of"),
        (TEXTS, {"about": "china"}, 'no text mentions "china"'),
        (ps.dfm(ps.tokens("a")), {"unit": "sentences"}, "unit does not apply to a Dfm"),
    ],
)
def test_bad_calls(x, options, message):
    with pytest.raises((TypeError, ValueError), match=message):
        ps.formal_context(x, **options)


def test_patterns_in_a_script_without_spaces_are_cut_as_the_texts_are():
    texts = ps.corpus({"a": "コンゴ民主共和国で選挙があった。", "b": "選挙があった。"})
    keys = ps.dictionary({"CD": "コンゴ民主共和国"})
    assert ps.formal_context(texts, dictionary=keys).to_pandas().CD.tolist() == [True, False]
    assert ps.formal_context(texts, about="コンゴ民主共和国", language="ja").objects == ("a",)


@pytest.mark.parametrize(
    ("seed", "text"),
    [
        ("民主主*", "民主主義を守る。"),
        ("巴勒斯*", "巴勒斯坦人民。"),
        ("印度尼西亚*", "印度尼西亚政府发表声明。"),
        ("ประชาธิป*", "ประชาธิปไตย"),
        ("ニュー・デリー", "ニュー・デリーへ行く。"),
    ],
)
def test_a_seed_without_spaces_finds_part_of_a_word_or_several_words(seed, text):
    texts = ps.corpus({"a": text, "b": "選挙があった。"})
    assert mentioning(texts, seed) == texts[["a"]]


def test_keywords_leave_out_what_all_texts_use_alike():
    subjects = ["refugees " * 5 + "refugee", "fisheries " * 6, "tariffs " * 6]
    texts = ps.corpus(["nation country " * 60 + subject for subject in subjects] * 8)
    context = ps.formal_context(texts, top=2, language="en")
    assert context.spelt(context.attributes) == ("refugees", "fisheries", "tariffs")
    stems = ps.formal_context(texts, "stems", top=2, language="en")
    assert stems.attributes == ("nation", "countri")
    assert "• nation" in ps.report_lattice(ps.concept_lattice(stems)).html
