"""Dictionaries in YAML files, as people type them."""

import pytest

import polisemi as ps

CLEAN = "economy: [tax*, free trade]\nwar:\n  - arm*\n"


@pytest.fixture
def read(tmp_path):
    def read(content, name="seeds.yml", **options):
        path = tmp_path / name
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return ps.as_list(ps.dictionary(file=path, **options))

    return read


@pytest.mark.parametrize(
    "text", ["\ufeff" + CLEAN, CLEAN.replace("\n", "\r\n"), f"---\n# seeds\n\n{CLEAN}\n---\n"]
)
def test_other_ways_to_save_give_the_same(read, text):
    assert read(text, "SEEDS.YAML") == {"economy": ["tax*", "free trade"], "war": ["arm*"]}


def test_every_scalar_is_text(read):  # X03
    text = "NO: [yes, no, 1989, 007, 1e3, null, 2020-01-01, 12:30]\n2020: on"
    words = ["yes", "no", "1989", "007", "1e3", "null", "2020-01-01", "12:30"]
    assert read(text) == {"NO": words, "2020": ["on"]}


def test_a_named_encoding_is_used(read):
    assert read("ort: K\xf6ln".encode("cp1252"), encoding="cp1252") == {"ort": ["k\xf6ln"]}


BOMB = "a0: &a0 [x, x]\n" + "".join(f"a{i + 1}: &a{i + 1} [*a{i}, *a{i}]\n" for i in range(40))


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "has no dictionary keys"),
        ("- tax\n- war", "has no dictionary keys"),
        ("economy:tax", "has no dictionary keys"),
        ("a: [tax\nb: war", "not valid YAML at line 2.*check the brackets"),
        ("a:\n\t- tax", "line 2.*use spaces instead of tabs"),
        ("a: [tax, *ism]", "line 1.*starts with \\* in quotes"),
        ("a: tax\nb: war\na: bank", 'line 3: the key "a" is repeated'),
        ("a: tax\n---\nb: war", "several YAML documents"),
        ("a: tax*, trade", 'line 1: .*"tax\\*, trade".*square brackets'),
        ("a:\n  tax*\n  trade", "line 2: .*square brackets"),
        ("- a: [tax]\n- b: [war]", "has no dictionary keys"),
        (b"a: b\nort: K\xf6ln", "not valid UTF-8 at line 2.*encoding"),
        ("a: b".encode("utf-16-le"), "NUL bytes"),
        ("a: " + "[" * 110 + "]" * 110, "at most 100 levels"),
        ("a: &loop [*loop]", "alias"),
        (BOMB, "at most 2,000,000 items"),
    ],
    ids=lambda value: repr(value)[:24],
)
def test_a_malformed_file_is_named_with_the_cause(read, content, message):
    with pytest.raises(ValueError, match=rf"seeds\.yml.*{message}"):
        read(content)


def test_a_missing_file_is_named(tmp_path):
    with pytest.raises(FileNotFoundError, match=r"absent\.yml does not exist"):
        ps.dictionary(file=tmp_path / "absent.yml")
