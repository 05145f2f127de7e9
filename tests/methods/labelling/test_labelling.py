"""Codebooks, the labels of topics, and overrides."""

import math

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import polisemi as ps
from polisemi.methods.labelling import scores

ROWS = pd.DataFrame(
    [
        (3, "Health", "Hospitals", "Issues of hospitals, doctors and nurses", "See the army"),
        (6, "Education", "Higher", "Issues of universities, schools and teachers", None),
        (3, "Health", "Drugs", "Medicine and drug research", None),
        (16, "Defense", "General", "Issues of the army, weapons, war and weapon research", None),
        (10, "Transport", "General", "Issues of rail and roads", None),
    ],
    columns=["major", "major_name", "subtopic_name", "description", "note"],
)
TOPICS = {
    "t1": ["hospital", "doctors", "nurse", "bed", "war"],
    "t2": ["weapons", "army", "soldier"],
    "t3": ["banana", "jazz"],
    "t4": ["drugs", "medicine", "university"],
}
TEXTS = ["hospital doctor nurse bed", "army war weapon soldier", "school teacher university pupil"]
SEEDS = {"a": "hospital", "b": "army", "c": "school"}


@pytest.fixture(scope="module")
def book():
    return ps.codebook(ROWS, label="major", text=["major_name", "subtopic_name", "description"])


@pytest.fixture(scope="module")
def labels(book):
    return ps.label_topics(TOPICS, book)


def cells(column):
    return column.fillna("").tolist()


def test_rows_of_a_label_are_joined_and_weighted(book):
    assert book.names == {"3": "Health", "6": "Education", "16": "Defense", "10": "Transport"}
    tfidf = book.words.set_index(["label", "stem"])["tfidf"]
    assert tfidf["3", "hospit"] == pytest.approx(2 * math.log(4))
    assert tfidf["3", "research"] == pytest.approx(math.log(2))
    assert not {"issu", "and", "see"} & set(book.words["stem"])
    assert ps.terms(book, 1).iloc[0].tolist() == ["health", "educ", "weapon", "transport"]


def test_usual_columns_are_found_however_they_are_typed(book):
    typed = ROWS.rename(columns=lambda name: name.title().replace("_", " ") + " ")
    assert ps.codebook(typed.astype({"Major ": float}).reindex(range(7))) == book


def test_dicts_and_dictionaries_are_codebooks():
    book = ps.codebook({"A": "taxes, budgets", "B": ["wars", None, "armies"]})
    other = ps.codebook(ps.dictionary({"A": {"x": "taxes*", "y": "budgets"}, "B": "wars armies"}))
    assert book == other
    assert ps.codebook({"A": "taxes"}).words["stem"].tolist() == ["tax"]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (({"A": "tax", "B": ""},), 'label "B" has no text'),
        (({"A": "tax", "B": "the 12", "C": None},), 'labels "B", "C" have no text'),
        (({"A": "tax", "B": "tax war"},), '"A" has only words that every label has'),
        (({},), "has no labels"),
        ((ROWS.head(0),), "has no labels"),
        ((ROWS, "majr"), 'no column "majr".*did you mean "major"'),
        ((ROWS, "major", "note"), 'labels "6", "16", "10" have no text'),
        ((ROWS.assign(major=[3, None, 3, 1, 2]),), "universities.*merged"),
        ((ROWS.set_axis(list("abcde"), axis=1),), "which column has the labels"),
        ((ROWS.set_axis(list("abcde"), axis=1), "a"), "which columns describe"),
        (("codebook.csv",), "read_table"),
    ],
)
def test_bad_codebooks(arguments, message):
    with pytest.raises((ValueError, TypeError), match=message):
        ps.codebook(*arguments)


def test_names_must_be_one_for_each_label():
    with pytest.raises(ValueError, match='several names for "3"'):
        ps.codebook(ROWS, name="subtopic_name")
    rows = ROWS[["major", "subtopic_name", "description"]].rename(columns={"subtopic_name": "name"})
    assert ps.codebook(rows).names["3"] == "3"
    with pytest.warns(ps.PolisemiWarning, match='"Tax", "tax" count as two'):
        ps.codebook({"Tax": "levy", "tax": "duty"})


@pytest.mark.parametrize(
    ("language", "texts", "words"),
    [
        ("German", ["die Krankenhäuser und Ärzte", "Kriege"], ["krankenhaus", "ÄRZTEN"]),
        ("fr", ["l’hôpital et les médecins", "la guerre"], ["hôpitaux", "médecin"]),
        ("ja", ["病院と医師", "戦争と軍隊"], ["医師", "病院"]),
        (None, ["sairaala lääkäri", "sota"], ["sairaala", "la\u0308a\u0308ka\u0308ri"]),
    ],
)
def test_other_languages(language, texts, words):
    book = ps.codebook(dict(zip("AB", texts, strict=True)), language=language)
    row = ps.label_topics({"t": words}, book).table.iloc[0]
    assert row["label"] == "A"
    assert len(row["shared"].split(", ")) == 2


def test_an_unknown_language_is_refused():
    with pytest.raises(ValueError, match="klingon"):
        ps.codebook(ROWS, language="klingon")


def test_a_row_for_each_topic(labels):
    table = labels.table
    assert table["topic"].tolist() == list(TOPICS)
    assert cells(table["label"]) == ["3", "16", "", "3"]
    assert cells(table["name"]) == ["Health", "Defense", "", "Health"]
    assert cells(table["runner_up"]) == ["16", "", "", "6"]
    assert table["shared"].tolist()[:3] == ["hospital, doctors, nurse", "weapons, army", ""]
    assert table["review"].tolist() == [False, False, True, False]
    best = np.sort(labels.scores.to_numpy())
    assert table["score"].tolist() == best[:, -1].tolist()
    assert table["margin"].tolist() == (best[:, -1] - best[:, -2]).tolist()
    assert labels.unused == ["6", "10"]
    assert '2 labels unused: "Education", "Transport"' in repr(labels)


def test_weak_matches_are_marked(book):
    def review(words, **limits):
        return ps.label_topics({"t": words}, book, **limits)["review"][0]

    assert not review(["army", "weapon"])
    assert review(["weapon"])
    assert review(dict.fromkeys(["army", "war", "doctor", "nurse"], 1))
    assert review(["army", "weapon"], min_score=0.9)


WORDS = [f"w{letter}x" for letter in "abcdefghij"]
SETS = st.lists(st.lists(st.sampled_from(WORDS), min_size=1, unique=True), min_size=2, max_size=4)


@settings(max_examples=15)
@given(SETS, SETS)
def test_jaccard_is_the_share_of_stems_in_common(topics, lists):
    lists = [[*words, f"own{'z' * i}"] for i, words in enumerate(lists)]
    topics[0].append("own")
    book = ps.codebook(dict(enumerate(lists)), language=None)
    kept = [set(words) - set.intersection(*map(set, lists)) for words in lists]
    expected = [[len(set(a) & b) / len(set(a) | b) for b in kept] for a in topics]
    found = ps.label_topics(dict(enumerate(topics)), book, method="jaccard")
    np.testing.assert_allclose(found.scores, expected)
    firsts = [str(np.argmax(row)) if max(row) else "" for row in expected]
    assert cells(found["label"]) == firsts


def test_jaccard_cuts_both_lists(book):
    topics = {"t": ["health", "jazz", "doctor"]}
    assert ps.label_topics(topics, book, method="jaccard", n=2, n_codebook=3)["score"][0] == 1 / 4


def test_weighted_scores_by_hand():
    book = ps.codebook({"A": "rail rail road", "B": "war"}, language=None)
    topics = {"x": {"road": 9, "railway": 16}, "y": {"road": 1, "war": 0}}
    road, railway = 0.6 * math.sqrt(0.6 / 1.6), 0.8
    product = road * math.log(2) + railway * 0.5 * math.log(3)
    expected = product / math.hypot(road, railway) / math.hypot(math.log(2), math.log(3))
    assert ps.label_topics(topics, book).scores.loc["x"].tolist() == pytest.approx([expected, 0])


@pytest.mark.parametrize("method", ["weighted", "jaccard"])
def test_stems_and_whole_words_score_alike(book, method):
    topics = TOPICS | {"t5": ["Universities", "defense", "education"]}
    stems = {key: ps.char_wordstem([w.lower() for w in words]) for key, words in topics.items()}
    whole, cut = (ps.label_topics(x, book, method=method).scores for x in (topics, stems))
    pd.testing.assert_frame_equal(whole, cut)


def test_other_spellings_count_half():
    book = ps.codebook({"A": "defense labor army", "B": "cars"})
    for words, share in {"defense labor": 1, "defence labour": 2 / 3, "care lab": 1 / 3}.items():
        topics = {"t": dict.fromkeys(["army", *words.split()], 1)}
        assert ps.label_topics(topics, book)["score"][0] == pytest.approx(share)


def test_compounds_count_by_their_words(book):
    assert ps.label_topics({"t": ["nuclear_weapons", "civil war"]}, book)["shared"][0] == (
        "weapons, war"
    )


def test_embeddings_break_a_tie_but_label_nothing_without_overlap(book, monkeypatch):
    martial = {"soldier", "troops", "army", "weapon", "weapons", "war", "defense"}

    def embed(words, model):
        return np.array([[1, 0] if word in martial else [0, 1] for word in words], np.float32)

    monkeypatch.setattr(scores, "embed", embed)
    topics = {"a": ["soldier", "troops", "research"], "b": ["soldier"]}
    table = ps.label_topics(topics, book, method="embedding").table
    assert cells(table["label"]) == ["16", ""]
    assert table["runner_up"][1] == "16"


def test_a_real_embedding_model(book, embedding_model):
    topics = {"a": "research physician clinic surgery", "b": "research soldiers missiles troops"}
    labels = ps.label_topics(
        topics | TOPICS, book, method="embedding", embedding_model=embedding_model
    )
    assert labels["label"].tolist()[:2] == ["3", "16"]


def test_every_form_of_word_lists(book, labels):
    long = pd.DataFrame(
        [(key, rank, word) for key, words in TOPICS.items() for rank, word in enumerate(words)],
        columns=["Topic", "rank", "term"],
    )
    forms = [
        {key: " ".join(words) for key, words in TOPICS.items()},
        pd.DataFrame({key: pd.Series(words) for key, words in TOPICS.items()}),
        pd.DataFrame({"topic": list(TOPICS), "words": map(", ".join, TOPICS.values())}),
        pd.DataFrame({"topic": list(TOPICS), "stems": list(TOPICS.values())}),
        long.sort_values(["Topic", "term"]),
        long.assign(probability=1 / (long["rank"] + 5), rank=0),
        pd.DataFrame({key: pd.Series(words) for key, words in TOPICS.items()}).reset_index(),
        ps.dictionary(TOPICS),
    ]
    for topics in forms:
        pd.testing.assert_frame_equal(ps.label_topics(topics, book).table, labels.table)


@pytest.mark.parametrize(
    ("topics", "message"),
    [
        ({"t": ["krankenhaus", "krieg"]}, "shares no words.*krankenhaus.*language"),
        ({"t": ["12"]}, "shares no words"),
        ({"t": []}, "have no words"),
        ({}, "have no words"),
        ({"t": 3}, '"t" must be a list of words'),
        ({1: "war", "1": "army"}, '"1" twice'),
        ({"t": {"war": -1}}, 'weight of "war" in topic "t"'),
        (pd.DataFrame({"war": [0.5]}), "numbers, not words"),
        (pd.DataFrame({"topic": ["a"], "doc_id": ["b"]}), 'a column "term"'),
        (pd.DataFrame({"topic": ["a", None], "term": ["war", "army"]}), "'army' has no topic"),
        (pd.DataFrame({"topic": "a", "term": ["war", "x"], "weight": ["1", "y"]}), "got 'y'"),
        ("terms.csv", "read_table"),
    ],
)
def test_bad_topics(book, topics, message):
    with pytest.raises((ValueError, TypeError), match=message):
        ps.label_topics(topics, book)


def test_a_chance_word_from_another_language_is_not_enough(book):
    with pytest.warns(ps.PolisemiWarning, match=r"few words with the topics \(17%\).*language"):
        ps.label_topics({"t": "transport bahn straße verkehr autobahn zug"}, book)


def fitted(kind):
    toks, seeds = ps.tokens(TEXTS * 8), ps.dictionary(SEEDS)
    x, y = ps.dfm(toks), ps.dfm(ps.tokens_lookup(toks, seeds))
    return {
        "lda": lambda: ps.textmodel_lda(x, 3, max_iter=200, alpha=0.1, seed=1),
        "seededlda": lambda: ps.textmodel_seededlda(x, seeds, max_iter=200, weight=0.5, seed=1),
        "dtm": lambda: ps.textmodel_dtm(x, 3, time=np.repeat([2000, 2001], 12), seed=1),
        "newsmap": lambda: ps.textmodel_newsmap(x, y, entropy="global"),
        "wordmap": lambda: ps.textmodel_wordmap(x, y),
        "hmm": lambda: ps.textmodel_seededhmm(x, y, groups=[1] * 24, stickiness=0),
    }[kind]()


@pytest.mark.parametrize("kind", ["lda", "seededlda", "dtm", "newsmap", "wordmap", "hmm"])
def test_labels_and_overrides_carry_into_every_model(book, kind):
    model = fitted(kind)
    classify = ps.topics if isinstance(model, ps.TopicModel) else ps.predict
    labels = ps.label_topics(model, book, overrides={classify(model).iloc[1]: "Arms"})
    named = labels.apply(model)
    assert classify(named).tolist() == ["Health", "Arms", "Education"] * 8
    assert labels.apply(classify(model)).tolist() == classify(named).tolist()
    assert "soldier" in ps.as_dictionary(named, n=4)["Arms"]
    with pytest.raises(ValueError, match="before any renaming"):
        labels.apply(named)


def test_overrides_are_kept_apart(labels):
    edited = labels.with_overrides({"t3": "Leisure", "T4": "education"})
    assert edited.overrides == {"t3": "Leisure", "t4": "6"}
    assert edited["name"].tolist() == ["Health", "Defense", "Leisure", "Education"]
    assert edited["automatic"].equals(labels["label"])
    assert edited.unused == ["10"]
    assert not edited["review"].any()
    assert edited.with_overrides({"t3": None, "t4": None}) == labels
    assert "t3: Leisure" in ps.textplot_labels(edited).to_json()


def test_overrides_from_an_edited_file(labels, tmp_path):
    table = labels.table
    table.loc[0, "override"], table.loc[2, "label"] = "10", "16"
    table.to_csv(tmp_path / "labels.csv")
    edited = labels.with_overrides(pd.read_csv(tmp_path / "labels.csv"))
    assert edited.overrides == {"t1": "10", "t3": "16"}
    assert labels.with_overrides(edited.table) == edited
    assert labels.with_overrides(table.fillna("NA")) == edited  # as R writes it
    short = pd.DataFrame({"topic": ["t1", "t2"], "label": ["Health", "Arms"]})
    assert labels.with_overrides(short).overrides == {"t2": "Arms"}
    with pytest.warns(ps.PolisemiWarning, match="change no label"):
        labels.with_overrides(labels.table)


@pytest.mark.parametrize("typed", ["Educaton", "eduaction", "Educations", "6 Edukation", "66"])
def test_a_misspelt_override_is_refused_unless_it_is_meant(labels, typed):
    with pytest.raises(ValueError, match=f'"{typed}" is not a label.*(Education|"6").*new_labels'):
        labels.with_overrides({"t1": typed})
    edited = labels.with_overrides({"t1": typed}, new_labels=typed)
    assert edited.added == [typed]
    assert edited.with_overrides(edited.table) == edited


def test_labels_of_your_own_have_one_spelling_and_are_listed(labels):
    edited = labels.with_overrides({"t1": "East Asia", "t2": "east asia", "t3": "West Asia"})
    assert edited.added == ["East Asia", "West Asia"]
    assert 'Not in the codebook: "East Asia", "West Asia"' in repr(edited)


@pytest.mark.parametrize(
    ("overrides", "message"),
    [
        ({"t9": "x"}, 'unknown topic "t9": the topics are "t1"'),
        (pd.DataFrame({"topic": "t1", "override": ["x", "y"]}), '"t1" has two overrides'),
        (pd.DataFrame({"topic": ["t1"], "mine": ["x"]}), 'a column "override"'),
        ("labels.csv", "read_table"),
    ],
)
def test_bad_overrides(labels, overrides, message):
    with pytest.raises((ValueError, TypeError), match=message):
        labels.with_overrides(overrides)


def test_topics_of_one_label(labels):
    assert list(labels.names.values()) == ["Health (t1)", "Defense", "t3", "Health (t4)"]
    merged = labels.apply(pd.Series(["t4", None, "t1", "t3"], list("wxyz")))
    assert merged.dropna().to_dict() == {"w": "Health", "y": "Health", "z": "t3"}


def test_seeds(book):
    seeds = ps.as_dictionary(book, n=3)
    assert seeds["16"][:2] == ["weapons", "weapon"]
    assert "research" not in ps.as_dictionary(book).patterns()
    toks = ps.tokens(["Doctoring in a hospital", "the armies", "teachers", "a road"])
    own = ps.as_dictionary(book, texts=toks)
    assert dict(own) == {
        "3": ["hospital", "doctoring"],
        "6": ["teachers"],
        "16": ["armies"],
        "10": ["road"],
    }
    with pytest.warns(ps.PolisemiWarning, match='left out "3", "6", "10"'):
        ps.as_dictionary(book, texts=ps.dfm(toks[1]))
    with pytest.raises(ValueError, match="shares no words"):
        ps.as_dictionary(book, texts=ps.tokens("Krieg"))


def test_saving(book, labels, tmp_path):
    single = ps.label_topics({"t": ["war"]}, ps.codebook({"A": "war"}, language=None))
    sheet = ps.coding_sheet(labels).assign(first="3")
    agreement = ps.expert_agreement(labels, [sheet, sheet.assign(first="6")])
    for value in (book, labels, labels.with_overrides({"t1": "x"}), single, agreement):
        ps.write_rds(value, tmp_path / "x.rds")
        loaded = ps.read_rds(tmp_path / "x.rds")
        assert loaded == value
        assert repr(loaded) == repr(value)


def test_the_papers_topics(data):
    book = ps.codebook(pd.read_csv(data / "cap" / "cap_master_codebook_v1.1.csv"))
    topics = pd.read_csv(data / "cap" / "commons_topics.csv")
    pairs = zip(ps.label_topics(topics, book)["label"], topics["expert_major"], strict=True)
    assert sum(label in experts.split(";") for label, experts in pairs) >= 13


def test_labels_that_share_a_name_stay_apart():
    book = ps.codebook(ROWS.tail(2), label="major", text="description", name="subtopic_name")
    labels = ps.label_topics({"a": ["army"], "b": ["rail"], "c": ["war"]}, book)
    merged = labels.apply(pd.Series(["a", "b", "c"]))
    assert merged.tolist() == ["General (16)", "General (10)", "General (16)"]


def test_labels_read_like_their_table(labels):
    assert labels.to_csv() == labels.table.to_csv()
    assert labels.iloc[1]["label"] == labels.label[1] == "16"
    assert "margin" in labels
    assert not hasattr(labels, "marign")


def test_a_classification_is_labelled_by_its_model(book):
    result = ps.classify(ps.corpus(TEXTS * 3), ps.dictionary(SEEDS))
    assert ps.label_topics(result, book)["label"].tolist() == ["3", "16", "6"]


def test_an_override_has_its_own_score(labels):
    table = labels.with_overrides({"t1": "Defense", "t2": "Defense", "t4": "Leisure"}).table
    scores, (moved, same, _, own) = labels.scores.loc["t1"], table.to_dict("records")
    assert 0 < moved["score"] == scores["16"] < scores["3"]
    assert (moved["runner_up"], moved["margin"]) == ("3", scores["16"] - scores["3"])
    assert same["score"] == labels["score"][1]
    assert np.isnan([own["score"], own["margin"]]).all()
