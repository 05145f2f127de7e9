"""Dictionaries in files, as people type and save them."""

import io
import zipfile

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import polisemi as ps
from polisemi.io.dictionaries import yoshikoder_format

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


def test_every_scalar_is_text(read):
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


@pytest.mark.parametrize(
    "content",
    [
        "eu:\n  - europe\n  - #brexit\n",
        "eu:\r\n  - é\r\n  - #brexit # new\r\n",
        "eu: #brexit\n",
        "eu: [europe, #brexit]\n",
        "eu: [europe, #brexit,\n  union]\n",
        "eu: [#brexit,\n  union]\n",
        "eu:\n  - @brexit\n",
        "eu:\n  - !brexit\n",
        "eu:\n  - &brexit\n",
    ],
)
def test_a_pattern_that_yaml_would_drop_is_refused(read, content):
    with pytest.raises(ValueError, match=r"starts with [#@!&] in quotes"):
        read(content)


def test_yaml_may_have_comments_and_quoted_hashtags(read):
    content = (
        "eu: #top\n  - '#brexit' #new\n  # - old\n  #- older\n  - [a, # b\n    c]\nnone: # yet"
    )
    assert read(content) == {"eu": ["#brexit", "a", "c"], "none": []}


def test_a_missing_file_is_named(tmp_path):
    with pytest.raises(FileNotFoundError, match=r"absent\.yml does not exist"):
        ps.dictionary(file=tmp_path / "absent.yml")


XML = '<dictionary>\n<cnode name="a">\n<pnode name="café"/>\n</cnode>\n</dictionary>\n'
SAMPLES = {
    "seeds.dic": ("%\n1\ta\n%\ncafé\t1\n", {"a": ["café"]}),
    "seeds.cat": ("a\n\tCAFÉ (1)\n", {"a": ["café"]}),
    "seeds.lc3": ("+a\ncafé\n", {"+a": ["café"]}),
    "seeds.ykd": (XML, {"a": ["café"]}),
}


def zipped(files, method=zipfile.ZIP_DEFLATED):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", method) as archive:
        for name, text in files.items():
            archive.writestr(name, text)
    return buffer.getvalue()


@pytest.mark.parametrize("name", SAMPLES)
@pytest.mark.parametrize("end", ["\n", "\r\n", "\r", " \t\n\n"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_each_format_is_read_however_it_was_saved(read, name, end, encoding):
    text, expected = SAMPLES[name]
    content = text.replace("\n", end).encode(encoding)
    assert read(content, name, encoding=encoding.removesuffix("-sig")) == expected


@pytest.mark.parametrize("name", SAMPLES)
def test_an_encoding_is_never_guessed(read, name):
    with pytest.raises(ValueError, match=r"not valid UTF-8 at line \d.*encoding="):
        read(SAMPLES[name][0].encode("cp1252"), name)


def test_wordstat_may_be_indented_with_spaces(read):
    text = "a\n  b\n    x (1)\n  y (1)\n"
    assert read(text, "seeds.cat") == {"a": {"b": ["x"], "": ["y"]}}


def test_blank_lines_do_not_shift_the_nesting_of_liwc_categories(read):
    assert read("%\n\n1\ta\n\n\t2\tb\n%\nx\t2\n", "seeds.dic") == {"a": {"b": ["x"]}}


def test_a_zipped_file_is_read_without_its_hidden_companions(read):
    content = zipped({"in/seeds.xml": XML, "__MACOSX/in/._seeds.xml": "junk"})
    assert read(content, "seeds.ykd") == {"a": ["café"]}


@pytest.mark.parametrize("content", [XML, zipped({"a.xml": XML})], ids=["plain", "zipped"])
def test_the_size_of_xml_is_limited(read, monkeypatch, content):
    monkeypatch.setattr(yoshikoder_format, "MAX_BYTES", 50)
    with pytest.raises(ValueError, match="more than 50 bytes"):
        read(content, "seeds.ykd")


@pytest.mark.parametrize(
    ("suffix", "content", "message"),
    [
        ("dic", "\n", "is empty"),
        ("dic", "\n%\n1\ta\nx\t1", 'line 2: .*only "%"'),
        ("dic", "%\n1\ta\n1\tb\n%\nx\t1", "line 3: .*repeats a category's number"),
        ("dic", "%\n1,a\n%\nx,1", "line 2: .*a tab, and its name"),
        ("dic", "%\n1\ta\n%\nx,1", "line 3: .*followed by no pattern"),
        ("dic", "%\n1\ta\n%\nx\t1\ny\ta", "line 5: .*only numbers"),
        ("cat", "x (1)", "line 1: .*under no key"),
        ("cat", "a\n\tx\n\ty", "line 2: .*has no weight"),
        ("cat", "a\n\tx (1)\n    y (1)", "line 3: .*use tabs"),
        ("cat", "".join("\t" * i + "a\n" for i in range(200)), "line 100: .*100 levels"),
        ("cat", XML, 'line 1: .*format="yoshikoder"'),
        ("lc3", "x\n+a", "line 1: .*before any key"),
        ("ykd", XML.replace("café", "R&D"), "not valid XML at line 3.*&amp;"),
        ("ykd", XML.replace("café", "&word;"), "line 3 .undefined entity"),
        ("ykd", '<!DOCTYPE d [<!ENTITY word "x">]>' + XML, "line 1: a DOCTYPE"),
        ("ykd", '<!DOCTYPE d SYSTEM "absent.dtd">' + XML, "line 1: a DOCTYPE"),
        ("ykd", XML.replace("pnode name", "pnode word"), "line 3: <pnode> has no name"),
        ("ykd", '<dictionary><pnode name="x"/></dictionary>', "line 1: .*into a <cnode>"),
        ("ykd", "<project/>", "line 1: the outer element is <project>"),
        ("ykd", "<dictionary/>", "has no dictionary keys"),
        ("ykd", "<dictionary>" + '<cnode name="a">' * 200, "at most 100 levels"),
        ("ykd", zipped({"a.xml": XML, "b.xml": XML}), "must hold one file"),
        ("ykd", zipped({"a.xml": XML}, zipfile.ZIP_BZIP2), "unusual method"),
        ("ykd", zipped({"a.xml": XML}, zipfile.ZIP_STORED).replace(b"caf", b"tea"), "unzipped"),
    ],
    ids=lambda value: value[:24] if isinstance(value, str) else "zip",
)
def test_a_malformed_file_of_any_format_is_named_with_the_cause(read, suffix, content, message):
    with pytest.raises(ValueError, match=rf"seeds\.{suffix}.*{message}"):
        read(content, f"seeds.{suffix}")


@pytest.mark.parametrize(
    ("suffix", "content", "message"),
    [
        ("dic", "%\n1\ta\n%\nx\t1\ny\t7\nz\t8", r"line 5 \(and 1 more.*no category has"),
        ("dic", "%\n1\ta\n%\nx\t1\ny", "line 5: .*no category number"),
        ("dic", "%\n1\ta\n%\nx\t1\ny\t<of>1/1", "line 5: .*<of>"),
        ("dic", "%\n1\ta\n%\nx 1\t1", 'line 4: .*is read as "x"'),
        ("dic", "%\n1\ta\n2\tb\n%\nx\t1", 'no patterns are left out: "b"'),
        ("cat", "a\n\tx (1)\n\ty", "line 3: .*key with no patterns"),
    ],
)
def test_what_is_not_read_as_written_is_reported(read, suffix, content, message):
    with pytest.warns(ps.PolisemiWarning, match=message):
        assert "x" in str(read(content, f"seeds.{suffix}")["a"])


PIECES = [*" ,:#-?*&!'\"\\[]{}|>%\t\n\x85\u2028\0é😀.1", "x\ufeff", "NO", "<<", "---", "long" * 21]
WORDS = st.lists(st.sampled_from(PIECES), max_size=6).map("".join)
NAMES, PATTERNS = WORDS.filter(bool), st.lists(WORDS, max_size=3)
KEYS = st.recursive(
    PATTERNS,
    lambda below: st.builds(
        lambda keys, own: keys | {"": own}, st.dictionaries(NAMES, below, max_size=3), PATTERNS
    ),
    max_leaves=6,
)


@settings(max_examples=150, derandomize=True, deadline=None)
@given(st.dictionaries(NAMES, KEYS, min_size=1, max_size=3))
def test_written_yaml_reads_back_the_same(tmp_path_factory, keys):
    path = tmp_path_factory.getbasetemp() / "written.yml"
    written = ps.dictionary(keys, tolower=False)
    assert ps.as_yaml(written, file=path) == path.read_bytes().decode()
    assert ps.dictionary(file=path, tolower=False) == written


def test_a_long_key_is_written_as_r_writes_it():
    text = ps.as_yaml(ps.dictionary({" ".join(["ab cd"] * 25): ["a", "b"]}))
    assert text == f"? {'ab cd ' * 13}ab\n  cd{' ab cd' * 11}\n: - a\n  - b\n"


def test_a_failed_write_keeps_the_old_file(tmp_path, monkeypatch):
    def fill_disk(draft, _):
        draft.write_text("a")
        raise OSError("disk full")

    path = tmp_path / "seeds.yml"
    path.write_text(CLEAN, "utf-8")
    monkeypatch.setattr(type(path), "write_bytes", fill_disk)
    with pytest.raises(OSError, match="disk full"):
        ps.as_yaml(ps.dictionary({"a": "b"}), file=path)
    assert [file.read_text("utf-8") for file in tmp_path.iterdir()] == [CLEAN]
