import pytest

import polisemi as ps
from polisemi.cli.inputs import read_dictionary

WEIGHTS = {"good": 2.5, "not bad": 1, "awful": -3}


def read(tmp_path, text, name="words.csv", **options):
    (path := tmp_path / name).write_text(text, encoding="utf-8")
    found = ps.valence(ps.dictionary(file=path, **options))
    return {key: weights.to_dict() for key, weights in found.items()}


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.csv", "word,valence\ngood,2.5\nnot bad,1\nawful,-3\n"),
        ("a.csv", "Word;valence\nGood ;2,5\n\nnot bad;1\nawful;-3\nawful;-3\nnew;\n"),
        ("a.csv", '"",word,valence\n1,good,2.5\n2,not bad,1\n3,awful,-3\n'),
        ("a.csv", "My word list\n\nword,valence\ngood,2.5\nnot bad,1\nawful,-3\n"),
        ("afinn.txt", "good\t2.5\nnot bad\t1\nawful\t-3\n"),
        ("vader.txt", "good\t2.5\t0.9\t[2, 3]\nnot bad\t1\t0.4\t[1, 1]\nawful\t-3\t1\t[-2, -4]\n"),
    ],
)
@pytest.mark.parametrize("format", [None, "valence"])
def test_words_and_signed_weights(tmp_path, name, text, format):
    assert read(tmp_path, text, name, format=format) == {"valence": WEIGHTS}


def test_each_scale_is_a_key(tmp_path):
    found = read(tmp_path, "term,pleasure,arousal\nwar,2,8\ncalm,7,\n", format="valence")
    assert found == {"pleasure": {"war": 2, "calm": 7}, "arousal": {"war": 8}}


def test_each_topic_is_a_key(tmp_path):
    text = "word,emotion,score\nwar,fear,0.9\ngift,joy,0.5\nwar,anger,0.7\n"
    found = read(tmp_path, text, format="valence")
    assert found == {"fear": {"war": 0.9}, "joy": {"gift": 0.5}, "anger": {"war": 0.7}}


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("word,valence\ngood,2\nbad,-1\nodd,high\n", 'row 3 below the header has "high"'),
        ("word,kind\ngood,nice\n", "no column of numbers"),
    ],
)
def test_what_is_no_weight_is_named(tmp_path, text, message):
    with pytest.raises(ValueError, match=message):
        read(tmp_path, text, format="valence")


def test_spellings_of_a_topic_or_an_accent_are_one(tmp_path):
    text = "topic,word,weight\nup,cafe\u0301,1\nUP.,good,2\nTotal,,3\n"
    assert read(tmp_path, text, format="valence") == {"up": {"caf\xe9": 1, "good": 2}}


def test_a_table_without_words_is_refused(tmp_path):
    with pytest.raises(ValueError, match="no row with both"):
        read(tmp_path, "word,valence\n,1\n,2\n", format="valence")


def test_commands_take_no_scale_for_a_topic(tmp_path):
    (path := tmp_path / "words.csv").write_text("word,score\ngood,3\nbad,-2\n", encoding="utf-8")
    with pytest.raises(ValueError, match="has no topics"):
        read_dictionary(path)
