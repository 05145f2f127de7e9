"""Word, OpenDocument, RTF, HTML, PDF, XML and Nexis give what a reader sees."""

import io
import sys
import zipfile
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import polisemi as ps
from polisemi.cli.inputs import Reading
from polisemi.io.documents import common
from polisemi.io.documents.hyphens import mend_words
from polisemi.io.documents.read import read_document
from polisemi.io.sources import File

FILES = Path(__file__).parent / "document_files"
SEEN = (
    "Haushalt für Köln\n\nTaxes rise today. See the plan for €5.\n\nНалоги, φόροι\n\nParty\n\n"
    "Seats\n\nLeft\n\n12\n\nAußen-\nund Sicherheitspolitik"
)
SPACES = " ".join(f'xmlns:{name}="urn:{name}"' for name in ("w", "mc", "r", "se"))


@pytest.fixture(autouse=True)
def _in_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def table(name, content, **options):
    Path(name).write_bytes(content.encode() if isinstance(content, str) else content)
    return ps.readtext(name, **options)


def text(name, content, **options):
    return table(name, content, **options)["text"].item()


def packed(parts):
    with zipfile.ZipFile(data := io.BytesIO(), "w") as archive:
        for name, content in parts.items():
            archive.writestr(name, content)
    return data.getvalue()


def links(**targets):
    listed = (f'<R Id="{kind}" Type="x/{kind}" Target="{to}"/>' for kind, to in targets.items())
    return f"<Relationships>{''.join(listed)}</Relationships>"


def word(body, main="document.xml", **parts):
    """Return a Word file. Each of `parts` is a name and what it holds."""
    return packed(
        {
            "_rels/.rels": links(officeDocument=f"/word/{main}"),
            f"word/{main}": f"<w:document {SPACES}><w:body>{body}</w:body></w:document>",
            f"word/_rels/{main}.rels": links(**{kind: part[0] for kind, part in parts.items()}),
            **{f"word/{name}": content for name, content in parts.values()},
        }
    )


def run(words, properties=""):
    return f"<w:r>\n <w:rPr>{properties}</w:rPr>\n <w:t>{words}</w:t></w:r>"


def mark(kind, inside=""):
    return f'<w:r><w:fldChar w:fldCharType="{kind}">{inside}</w:fldChar></w:r>'


@pytest.mark.parametrize("program", ["pandoc", "libreoffice"])
@pytest.mark.parametrize("format", ["docx", "odt", "rtf"])
def test_each_program_and_format_gives_one_text(program, format):
    path = FILES / f"{program}.{format}"
    assert ps.readtext(path)["text"].item() == SEEN
    assert Reading(footnotes=True).table(path)["text"].item() == SEEN + "\n\nNot for all."


@pytest.mark.parametrize("name", ["pandoc.html", "libreoffice.pdf"])
def test_a_page_has_its_notes_in_place(name):
    found = " ".join(ps.readtext(FILES / name)["text"].item().replace("1", "", 1).split())
    assert found.startswith(" ".join(SEEN.split()))
    assert "Not for all." in found


@pytest.mark.parametrize(
    ("inside", "expected"),
    [
        (run("a") + run("b", "<w:vanish/>") + run("c", '<w:vanish w:val="0"/>'), "ac"),
        (run("a") + run("b", '<w:rStyle w:val="Child"/>'), "a"),
        ('<w:pPr><w:pStyle w:val="Note"/></w:pPr>' + run("a"), ""),
        (run("a", "<w:rPrChange><w:rPr><w:vanish/></w:rPr></w:rPrChange>"), "a"),
        (f"<w:del>{run('less')}</w:del><w:ins>{run('more')}</w:ins>", "more"),
        (
            mark("begin", "<w:fldData>PEVuZE5vdGU+</w:fldData>")
            + "<w:r><w:instrText>ADDIN EN.CITE</w:instrText></w:r>"
            + (mark("begin") + mark("separate") + run("code") + mark("end"))
            + (mark("separate") + run("(Lee 1990)") + mark("end") + run(".")),
            "(Lee 1990).",
        ),
        (
            '<w:r><mc:AlternateContent><mc:Choice><se:symEx se:char="1F600"/></mc:Choice>'
            "<mc:Fallback><w:t>😀</w:t></mc:Fallback></mc:AlternateContent></w:r>",
            "😀",
        ),
        (f"{mark('begin')}</w:p><w:p>{run('a')}", "a"),
        ('<w:r><w:sym w:font="Symbol" w:char="F061"/><w:sym w:char="F0FC"/></w:r>', "α"),
        ("<w:r><w:t>a</w:t><w:softHyphen/><w:t>b</w:t><w:tab/><w:t>c</w:t></w:r>", "ab c"),
        (
            f"{run('Ta')}<w:r><w:txbxContent><w:p>{run('Box')}</w:p></w:txbxContent></w:r>"
            + run("x"),
            "Tax\n\nBox",
        ),
        (f"<w:pPr><w:rPr><w:del/></w:rPr></w:pPr>{run('Ta')}</w:p><w:p>{run('x')}", "Tax"),
    ],
)
def test_word_gives_what_a_reader_sees(inside, expected):
    styles = (
        f'<w:styles {SPACES}><w:style w:styleId="Note"><w:rPr><w:vanish/></w:rPr></w:style>'
        '<w:style w:styleId="Child"><w:basedOn w:val="Note"/></w:style></w:styles>'
    )
    file = word(f"<w:p>{inside}</w:p>", "Document2.xml", styles=("styles.xml", styles))
    assert text("a.docx", file) == expected


@pytest.mark.parametrize(
    "chunk",
    [
        ("a.html", "<p>Köln</p>"),
        ("a.txt", "Köln"),
        ("a.rtf", r"{\rtf1 K\'f6ln}"),
        ("a.docx", word(f"<w:p>{run('Köln')}</w:p>")),
        (
            "a.mht",
            "Content-Type: text/html; charset=cp1252\n"
            "Content-Transfer-Encoding: quoted-printable\n\n<p>K=F6=\nln",
        ),
    ],
    ids=lambda chunk: chunk[0],
)
def test_word_has_the_files_that_it_merges_in(chunk):
    body = f'<w:p>{run("In")}</w:p><w:altChunk r:id="aFChunk"/>'
    assert text("a.docx", word(body, aFChunk=chunk)) == "In\n\nKöln"


def test_a_package_past_the_limit_is_refused(monkeypatch):
    monkeypatch.setattr(common, "MAX_PART", 100)
    with pytest.raises(ValueError, match="more than the limit"):
        text("a.docx", word(""))


@settings(max_examples=60, derandomize=True, deadline=None)
@given(st.sampled_from(["docx", "odt", "rtf"]), st.integers(0, 6000), st.binary(max_size=4))
def test_a_damaged_file_is_text_or_an_error_that_names_it(format, place, damage):
    data = (FILES / f"libreoffice.{format}").read_bytes()
    file = File(Path(f"a.{format}"), lambda: data[:place] + damage + data[place + 2 :])
    try:
        said = f"{file}: {read_document(file, 'utf-8', footnotes=True)}"
    except ValueError as error:
        said = str(error)
    assert said.encode().startswith(b"a.")


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        (r"a \v b\v0 c {\deleted d}{\v e}f", "a c f"),
        (r"\pard\plain\v {a}\par \pard\plain b", "b"),
        (r"a{\v {\xe index}}b\line c\_d\-e", "ab\nc-de"),
        ("a\\\nb \\{c\\} \\\\par", "a\n\nb {c} \\par"),
        ("\\ansicpg1251 \\'e4\xe0 \\u-10179?\\u-8704?", "да 😀"),
        ("a{\\pict\\bin2 }}}b", "ab"),
    ],
)
@pytest.mark.parametrize("name", ["a.rtf", "a.DOC"])
def test_rtf_gives_what_a_reader_sees(name, body, expected):
    assert text(name, f"{{\\rtf1 {body}}}".encode("latin-1")) == expected


@pytest.mark.parametrize(
    ("page", "expected"),
    [
        (
            """<?xml version="1.0" encoding="latin1"?><html><head><title>No</title></head>
            <body><script>no()</script><h1>Köln</h1><p>Tax<b>es</b> &amp;
            <!-- no --> aid<br>now<table><tr><td>a<td>b</table><pre>x\ny</pre>""",
            "Köln\n\nTaxes & aid\nnow\n\na b\n\nx\ny",
        ),
        (
            "<center>Budget</center>Taxes<details><summary>More</summary>rise</details>",
            "Budget\n\nTaxes\n\nMore\n\nrise",
        ),
        ("a<button>b</button>c<img>d<ul>e</ul>f", "a b c d\n\ne\n\nf"),
        ('a<div hidden>b<p>c</p></div><i style="DISPLAY: none">d</i><iframe>e</iframe>', "a"),
        ('<body hidden>a<span style="display:block">Bun&shy;des</span>', "a\n\nBundes"),
        ("<head><script/><title/></head><my-tag>a</my-tag></html><p>b", "a\n\nb"),
        (b'<meta charset="iso-8859-1">K\xf6ln \x80', "Köln €"),
        ("", ""),
        pytest.param("<div>" * 5000 + "Deep.", "Deep.", id="deep"),
    ],
)
def test_html_is_what_a_browser_shows(page, expected):
    assert text("a.html", page) == expected


def pdf(*pages):
    """Return a PDF with these lines on its pages. Its font takes UTF-16."""
    font = (
        "<</Type/Font/Subtype/Type0/Encoding/UniGB-UCS2-H/BaseFont/STSong-Light/DescendantFonts"
        "[<</Subtype/CIDFontType0/BaseFont/STSong-Light/CIDSystemInfo<</Ordering(GB1)>>>>]>>"
    )
    fonts = f"/F <</Type/Font/Subtype/Type1/BaseFont/Helvetica/Encoding/WinAnsiEncoding>>/C {font}"
    kids = " ".join(f"{3 + 2 * i} 0 R" for i in range(len(pages)))
    objects = ["<</Type/Catalog/Pages 2 0 R>>", f"<</Type/Pages/Kids[{kids}]/Count {len(pages)}>>"]
    for page in pages:
        name, encoding = ("C", "utf-16be") if max(page, default="") > "ÿ" else ("F", "cp1252")
        lines = " ".join(f"<{line.encode(encoding).hex()}> Tj T*" for line in page.splitlines())
        content = f"BT /{name} 12 Tf 14 TL 20 700 Td {lines} ET"
        objects += [
            f"<</Type/Page/Contents {len(objects) + 2} 0 R/Resources<</Font<<{fonts}>>>>>>",
            f"<</Length {len(content)}>>stream\n{content}\nendstream",
        ]
    body = "".join(f"{i} 0 obj\n{item}\nendobj\n" for i, item in enumerate(objects, start=1))
    return f"%PDF-1.4\n{body}trailer<</Root 1 0 R>>\n%%EOF"


@pytest.mark.parametrize(
    ("pages", "expected"),
    [
        (["Our govern-\nment acts.\nYes."], "Our government acts.\nYes."),
        (["Außen-\nund Sicherheitspolitik"], "Außen- und Sicherheitspolitik"),
        (["Our govern-", "ment acts."], "Our government acts."),
        (
            ["Plan 1\nOur govern-\n- 1 -", "Plan 2\nment acts.\nYes.\n- 2 -"],
            "Plan 1\nOur government acts.\n- 1 -\nPlan 2\nYes.\n- 2 -",
        ),
        (
            ["Our govern-\n1 See Lee.", "Plan\nment acts today."],
            "Our government acts today.\n1 See Lee.\nPlan",
        ),
        (["我们的经\n济发", "展。"], "我们的经济发展。"),
        (["序言\n" + "经济发展" * 5], "序言\n" + "经济发展" * 5),
    ],
)
def test_pdf_mends_words_that_a_line_or_a_page_broke(pages, expected):
    assert text("a.pdf", pdf(*pages)) == expected


@pytest.mark.parametrize(
    "marked",
    [
        *("pre-| and post-war", "two-| or three-year", "het in-| en uitvoer", "wom~en", "pri~or"),
        *("well-|known", "long-|term", "state-|of-the-art", "up-to-|date", "e-|mail"),
        *("EU-|wide", "Baden-|Württemberg", "COVID-|19", "1990-|1991", "GOVERN~MENT"),
        *("home-|rule, home-rule", "any~body, anybody", "self-determi~nation", "a -\nb"),
        *("in~ter~na~tional", "A line.\n" * 100 + "war-|torn"),
    ],
    ids=lambda marked: marked[-30:],
)
def test_a_hyphen_goes_only_if_it_broke_a_word(marked):
    broken = marked.replace("| ", "|").replace("|", "\n").replace("~", "-\n")
    assert mend_words(broken) == marked.replace("|", "").replace("~", "")


def test_a_scan_warns():
    with pytest.warns(ps.PolisemiWarning, match="a.pdf has no text"):
        assert text("a.pdf", pdf("")) == ""


def test_a_missing_extra_is_named(monkeypatch):
    monkeypatch.setitem(sys.modules, "pypdfium2", None)
    with pytest.raises(ModuleNotFoundError, match=r"\.\[documents\]"):
        text("a.pdf", pdf("Tax."))


@pytest.mark.parametrize(
    ("xml", "field", "expected"),
    [
        (
            '<rss><feed><item n="1"><Body>T<b>ax</b></Body><by><name>Lee</name></by></item>'
            '<item n="2"><Body><p>War</p><p>now</p></Body></item><item n="3"/></feed></rss>',
            "body",
            {"text": ["Tax", "War\n\nnow", ""], "n": [1, 2, 3], "by.name": ["Lee", "", ""]},
        ),
        (
            '<day on="Monday"><speech by="Lee">Aye.</speech><speech by="Kim">No.</speech></day>',
            "speech",
            {"text": ["Aye.", "No."], "day.on": ["Monday"] * 2, "by": ["Lee", "Kim"]},
        ),
        ('<posts><row text="Aye."/><row text="No."/></posts>', None, {"text": ["Aye.", "No."]}),
        ("<a><p>Tax</p><p>war<br/>now</p></a>", "//p", {"text": ["Tax\n\nwar\nnow"]}),
    ],
)
def test_xml_is_records_or_one_text(xml, field, expected):
    found = table("a.xml", xml, text_field=field)
    assert found.drop(columns="doc_id").fillna("").to_dict("list") == expected
    assert ps.readtext(".", text_field=field).equals(found)


@pytest.mark.parametrize(
    ("name", "content", "options", "message"),
    [
        ("a.xml", "<a><b>", {}, "a.xml is not valid XML"),
        ("a.xml", "<a>Tax</a>", {}, 'no element "text": give text_field one of "a"'),
        ("a.xml", "<a xmlns='u:a'><p/></a>", {"text_field": "//p"}, "put d1: before"),
        ("a.xml", "<a/>", {"text_field": "//["}, "cannot use the XPath"),
        ("a.xml", '<!DOCTYPE a [<!ENTITY b SYSTEM "a.xml">]><a>&b;</a>', {}, "not valid XML"),
        ("a.rtf", "Tax", {}, "not a valid .rtf file"),
        ("a.rtf", r"{\rtf1 Tax", {}, "cut short"),
        ("a.txt", "Tax", {"source": "nexis"}, "no export of whole articles"),
        ("a.txt", "End of Document\n\nBody\n\nTax", {"source": "nexis"}, "ends within an article"),
    ],
)
def test_bad_documents_are_explained(name, content, options, message):
    with pytest.raises(ValueError, match=message):
        table(name, content, **options)


BODY = ["LONDON: Taxes rise.", "UPDATE: They fall.", "So it goes."]
CLASSIC = [
    *("Download Request: Selected Items: 1-2", "1 of 2 DOCUMENTS", "The Bugle"),
    "May 2, 1990 Wednesday",
    *("BUDGET: 1990 in brief", "BYLINE: Ann Lee", "SECTION: NEWS; Pg. 2", "LENGTH: 1,200 words"),
    *("DATELINE: London", *BODY, "LOAD-DATE: May 3, 1990", "LANGUAGE: ENGLISH"),
    *("Copyright 1990 Bugle", "Dokument 2 von 2", "Der Bote", "3. Mai 1990", "Frieden"),
    *("LÄNGE: 2 Wörter", "Kein Krieg.", "UPDATE: 4. Mai 1990", "Copyright 1990 Bote"),
]
UNI = [
    *("Job Number: 1", "1. BUDGET", "Narrowed by:", "BUDGET: 1990 in brief", "The Bugle"),
    "May 2, 1990 Wednesday",
    *("Copyright 1990 Bugle", "Section:\xa0NEWS; Pg. 2", "Length:\xa01,200 words"),
    *("Byline:\xa0Ann Lee", "Body", *BODY, "Classification", "Language:\xa0ENGLISH"),
    *("End of Document", "Frieden", "Der Bote", "3. Mai 1990", "Length:\xa02 words", "Body"),
    *("Kein Krieg.", "Load-Date:\xa0May 4, 1990", "End of Document"),
]
EXPORTS = {
    "a.html": "".join(f"<BR><DIV><P><SPAN>{p}</SPAN></P></DIV>" for p in CLASSIC),
    "a.TXT": "\ufeff" + "".join(f"\r\n\r\n   {p}".replace("s r", "s\r\nr") for p in CLASSIC),
    "a.DOCX": word("".join(f"<w:p>{run(p)}</w:p>" for p in UNI)),
    "a.rtf": ("{\\rtf1 " + "\\par ".join(UNI) + "}").encode("cp1252"),
}


@pytest.mark.parametrize("name", EXPORTS)
def test_an_export_from_nexis_is_its_articles(name):
    with pytest.warns(ps.PolisemiWarning, match='source="nexis"'):
        table(name, EXPORTS[name])
    assert Reading(nexis=True).table(Path(name)).to_dict("list") == {
        "doc_id": [f"{name}.1", f"{name}.2"],
        "text": ["\n\n".join(BODY), "Kein Krieg."],
        "pub": ["The Bugle", "Der Bote"],
        "edition": ["", ""],
        "date": ["May 2, 1990 Wednesday", "3. Mai 1990"],
        "byline": ["Ann Lee", ""],
        "length": ["1200", "2"],
        "section": ["NEWS; Pg. 2", ""],
        "head": ["BUDGET: 1990 in brief", "Frieden"],
        "file": [name, name],
        "day": ["May 2, 1990", "3. Mai 1990"],
    }


def test_the_cover_in_an_archive_from_nexis_is_no_article():
    cover = word(f"<w:p>{run('Job Number: 1')}</w:p>")
    files = packed({"a.docx": EXPORTS["a.DOCX"], "Files(2)_doclist.docx": cover})
    assert table("a.zip", files, source="nexis")["doc_id"].tolist() == ["a.docx.1", "a.docx.2"]
