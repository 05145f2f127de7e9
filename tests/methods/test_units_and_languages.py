"""Texts get their own language's stopwords, and the units that were asked for."""

import json
import random
from dataclasses import replace

import pandas as pd
import pytest

import polisemi as ps
from polisemi.cli import main
from polisemi.methods.passages import cut
from polisemi.methods.prepare import prepare_texts
from polisemi.methods.recognition import language_of

pytestmark = pytest.mark.filterwarnings("ignore:.*matched nothing")

TEXTS = {
    "en": "The tax is too high for the people. We will not send our army to a war in the east.",
    "de": "Die Steuer ist für das Land zu hoch. Wir wollen den Krieg nicht, und die Armee auch.",
    "fr": "C'est un impôt trop lourd pour le pays. Nous ne voulons pas de la guerre dans l'est.",
    "es": "El impuesto es muy alto para el país. No queremos que haya una guerra en el este.",
    "pt": "O imposto é muito alto para o país. Não queremos uma guerra, nem com os vizinhos.",
    "it": "La tassa è troppo alta per il paese. Non vogliamo che ci sia una guerra nella zona.",
    "nl": "De belasting is te hoog voor het land. Wij willen geen oorlog, maar ook niet dit.",
    "pl": "Ten podatek jest dla nas zbyt wysoki. Nie chcemy, żeby była wojna, ale to się zdarza.",
    "ru": "Этот налог слишком высок для страны. Мы не хотим, чтобы была война, но она уже идёт.",
    "ja": "この税金は国にとって高すぎる。私たちは戦争をしたくないが、それはもう始まっている。",
}
SEEDS = ps.dictionary({"economy": ["tax", "steuer"], "defense": ["war", "krieg"]})
LINES = ["The tax rose again. It hurt the banks.", "The war went on. The army was tired."]


@pytest.mark.parametrize("code", TEXTS)
def test_the_language_is_told_from_texts_or_counts(code):
    texts = ps.corpus(TEXTS[code])
    assert language_of(texts, "auto") == language_of(ps.dfm(ps.tokens(texts)), "auto") == code


@pytest.mark.parametrize(
    "texts",
    [
        [""],
        ["war", "tax war", "men die"],
        ["Clean Air Act", "Los Angeles Harbor Bill", "Status Quo Ante"],
        ["lol #die #und #der @les_amis https://example.org/de/la/que"],
        [" ".join(f"word{i}" for i in range(500))],
        [TEXTS["en"]] * 99 + [TEXTS["de"]],
    ],
)
def test_little_evidence_means_english(texts):
    assert language_of(ps.corpus(texts), "auto") == "en"


@pytest.mark.parametrize("other", ["de", "es", "ru", "ja"])
@pytest.mark.parametrize("english", [1, 4])
def test_a_mixed_corpus_is_refused_whatever_the_pattern_of_its_rows(other, english):
    texts = ps.corpus(([TEXTS["en"]] * english + [TEXTS[other]]) * 400)
    with pytest.raises(ValueError, match=r"several languages.*language="):
        language_of(texts, "auto")


def test_a_language_with_no_list_is_refused():
    draw = random.Random(1)
    words = ["".join(draw.choices("აბგდევზთიკლმნ", k=draw.randint(2, 7))) for _ in range(300)]
    texts = ps.corpus(" ".join(words))
    with pytest.raises(ValueError, match=r"cannot tell which language.*language=None"):
        prepare_texts(texts, unit="rows")
    assert prepare_texts(texts, unit="rows", language=None).settings["stopwords"] is None


def test_every_function_takes_the_language_of_the_texts():
    texts = ps.corpus([TEXTS["de"]] * 3)
    result = ps.classify(texts, SEEDS)
    assert result.settings["language"] == "de"
    assert {"die", "und", "das"}.isdisjoint(result.model.data.features)
    assert ps.formal_context(texts) == ps.formal_context(texts, language="de")
    assert ps.formal_context(ps.dfm(ps.tokens(texts)), "stems").settings["language"] == "de"
    assert ps.codebook(dict(zip("AB", TEXTS["de"].split(". "), strict=True))).language == "de"
    fitted = ps.NewsmapClassifier(SEEDS).fit(TEXTS["de"].split(". "))
    assert fitted.language_ == "de"
    assert "die" not in fitted.model_.data.features
    assert fitted.predict(["Krieg"]).tolist() == ["defense"]


def test_the_commands_record_the_language_or_name_the_option(tmp_path, capsys):
    def topics(*texts):
        pd.DataFrame({"text": texts}).to_csv(tmp_path / "texts.csv", index=False)
        main(["topics", str(tmp_path / "texts.csv"), "-k", "2", "--out", str(tmp_path / "out")])

    with pytest.raises(SystemExit, match="0"):
        topics(*TEXTS["de"].split(". "))
    assert json.loads((tmp_path / "out" / "settings.json").read_text("utf-8"))["language"] == "de"
    with pytest.raises(SystemExit, match="1"):
        topics(TEXTS["de"], TEXTS["en"])
    assert "as in --language " in capsys.readouterr().err


def test_stopwords_go_with_an_elided_word():
    features = prepare_texts(ps.corpus(TEXTS["fr"] + " Qu’il parte.")).dfm.features
    assert {"c'est", "qu’il"}.isdisjoint(features)


@pytest.mark.parametrize("mark", ["\n\n", "\n", "\n\t", "\r\n", "\n \n", "\n\n \n\n"])
def test_paragraphs_are_found_by_any_mark(mark):
    result = ps.classify(ps.corpus(mark.join(LINES)), SEEDS, unit="paragraphs")
    assert result.topics["text"].tolist() == LINES


@pytest.mark.parametrize(
    "text", [" ".join(LINES * 30), "Title\n\n" + " ".join(LINES * 50), TEXTS["ja"] * 30]
)
def test_a_long_text_with_no_marks_is_cut_into_passages(text):
    found = cut(ps.corpus(text), "paragraphs")
    assert len(found) >= 4
    assert "".join("".join(found).split()) == "".join(text.split())


@pytest.mark.parametrize("unit", ["sentences", "paragraphs"])
def test_texts_with_no_sentences_are_refused(unit):
    texts = ps.corpus(" ".join(LINES * 80).lower())
    with pytest.raises(ValueError, match=f'cannot be cut into {unit}.*unit="documents"'):
        ps.classify(texts, SEEDS, unit=unit)


def test_a_saved_classifier_cuts_and_cleans_as_its_settings_say():
    texts = ps.corpus("\n".join(LINES))
    saved = ps.classify(texts, SEEDS, unit="paragraphs").classifier
    assert len(ps.predict(saved, texts).topics) == 2
    assert ps.predict(saved, ps.corpus(TEXTS["de"] + " Tax.")).settings["language"] == "en"
    earlier = {name: value for name, value in saved.settings.items() if name != "paragraphs"}
    assert len(ps.predict(replace(saved, settings=earlier), texts).topics) == 1


def test_partitions_give_the_same_language_and_paragraphs():
    pytest.importorskip("dask")
    texts = ps.corpus([TEXTS["de"].replace(". ", ".\n"), TEXTS["de"]] * 300)
    whole, parted = (prepare_texts(x, unit="paragraphs") for x in (texts, ps.partition(texts, 3)))
    assert parted.settings == whole.settings
    assert whole.settings["language"] == "de"
    assert parted.units.compute() == whole.units
    assert len(whole.units) == 900
