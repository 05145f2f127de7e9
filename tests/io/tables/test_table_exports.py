"""Tables as programs, survey tools and platforms save them."""

import json
from compression import zstd
from pathlib import Path

import openpyxl
import pandas as pd
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

import polisemi as ps

FILES = Path(__file__).with_name("table_files")
TEXTS = ['He said "no" twice', 'Tax,  war;\nand "peace"', "Köln, C:\\Bonn"]
QUICK = settings(
    max_examples=30, derandomize=True, suppress_health_check=[HealthCheck.function_scoped_fixture]
)


@pytest.fixture(autouse=True)
def _in_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def saved(content, name="a.csv", encoding="utf-8"):
    Path(name).write_bytes(content.encode(encoding))
    return name


def as_workbook(rows):
    book = openpyxl.Workbook()
    for row in rows:
        book.active.append(row)
    book.save("a.xlsx")
    return "a.xlsx"


def as_json(*values):
    return saved("\n".join(map(json.dumps, values)), "a.json")


def lists(table, *names):
    return [[None if pd.isna(cell) else cell for cell in table[name]] for name in names]


@pytest.mark.parametrize(
    "name",
    [
        *("write.csv", "write2.csv", "write_table.csv", "write_table.tsv", "write_table.txt"),
        *("table.rds", "haven.sav", "haven.dta", "pandas.ods"),
    ],
)
def test_r_haven_and_pandas_give_the_same(name):
    assert lists(ps.readtext(FILES / name), "doc_id", "text", "iso", "share") == [
        ["007", "8", "9"],
        TEXTS,
        ["NA", None, "US"],
        [1.5, None, 1e5],
    ]


@pytest.mark.parametrize("name", ["sheet.ods", "sheet.xlsx", "sheet.xls"])
def test_libreoffice_gives_the_same_in_each_format(name):
    with pytest.warns(ps.PolisemiWarning, match='"text" is missing in 1 row .* #NAME.* row 3'):
        table = ps.readtext(FILES / name)
    assert lists(table, "doc_id", "text", "party", "seats", "day", "zip") == [
        ["a", "b", "c"],
        [TEXTS[1], "Köln", None],
        ["Left", "Left", None],
        [2, None, 3],
        ["2020-01-31", "2020-02-01", None],
        [501, 12345, 7] if name == "sheet.xls" else ["00501", "12345", "00007"],
    ]


@pytest.mark.parametrize("name", ["haven.sav", "haven.dta"])
def test_amounts_stay_numbers_and_missing_codes_are_missing(name):
    assert lists(ps.readtext(FILES / name), "age", "scale", "income", "party") == [
        [34, 61, 99],
        [0, 5, 10],
        [20, 35, None],
        ["Right", "Left", None],
    ]


def test_statas_periods_are_dates():
    table = ps.readtext(FILES / "haven.dta")[["quarter", "month", "week", "day"]]
    assert lists(table.astype("str"), *table) == [
        ["2019-10-01", "2020-01-01", None],
        ["2019-11-01", "2020-01-01", None],
        ["2019-12-24", "2020-01-08", None],
        ["2020-01-31", "2020-02-01", None],
    ]


@QUICK
@given(
    st.lists(st.text('a"\\\n,\t', min_size=1).filter(lambda t: "a" in t)), st.sampled_from(",\t")
)
def test_quotes_may_be_escaped_with_backslashes(texts, separator):
    texts = ['say "no" twice', *texts]
    cells = (text.replace("\\", "\\\\").replace('"', '\\"') for text in texts)
    content = f"text{separator}n\n" + "".join(f'"{cell}"{separator}1\n' for cell in cells)
    assert ps.readtext(saved(content))["text"].tolist() == texts


def test_rs_row_names_need_no_quotes():
    table = ps.readtext(saved('text\tn\n1\tHe said "no"\t5\n2\tWar\t6\n', "a.tsv"))
    assert lists(table, "text", "n") == [['He said "no"', "War"], [5, 6]]


QUESTIONS = [
    ["StartDate", "ResponseId", "Q1", "Q2"],
    ["Start Date", "Response ID", "Why?", "Which"],
]
IMPORT_IDS = [
    f'{{"ImportId":"{name}"}}' for name in ("startDate", "_recordId", "QID1_TEXT", "QID2")
]
ANSWERS = [["2024-01-31 10:00:00", "R_1", "Tax is high", "1,3"], ["2024-02-01", "R_2", "War", "2"]]


@pytest.mark.parametrize(
    "rows",
    [
        [*QUESTIONS, IMPORT_IDS, *ANSWERS],
        [*QUESTIONS, *ANSWERS],
        [*QUESTIONS, IMPORT_IDS, ANSWERS[0], *QUESTIONS, IMPORT_IDS, ANSWERS[1]],
        [["V1", "V2", "Q1", "Q2"], ["ResponseID", "StartDate", "Why?", "Which"], *ANSWERS],
    ],
)
def test_qualtrics_gives_only_the_answers(rows):
    pd.DataFrame(rows).to_csv("a.csv", header=False, index=False)
    for name in "a.csv", as_workbook(rows):
        table = ps.readtext(name, text_field="Q1")
        assert lists(table, "text", "Q2") == [["Tax is high", "War"], ["1,3", "2"]]


def test_surveymonkeys_two_headers_become_one():
    name = saved(
        "Respondent ID,Collector ID,Why?,Parties,\n,,Open-Ended Response,Left,Right\n"
        "11,5,Tax is high,Left,\n12,5,War,,Right\n"
    )
    table = ps.readtext(name, text_field="Why?")
    assert lists(table, "text", "Respondent ID", "Parties - Right") == [
        ["Tax is high", "War"],
        [11, 12],
        [None, "Right"],
    ]


@pytest.mark.parametrize(
    "content",
    [
        "\ufefftext,year\ntax,1990\n\ufefftext,year\nwar,1991\n",
        "\ufefftext,year\r\ntax,1990\ufefftext,year\r\nwar,1991",
        '\ufeff"text","year"\n"tax",1990\n\ufeff"text","year"\r\n"war",1991\n',
        "text,year\ntax,1990\n\ufeffText,Year\nwar,1991\n",
        "\ufefftext\ntax\n\ufefftext\nwar\n",
        "text,year\ntax,1990\nwar,1991\nTotal,3981\n",
        "id,text\n1,tax\n2,war\nTotal,\n",
        "text,n\nTotal (all),3\ntax,1\nwar,2\n",
        "party;text;seats\nA;tax;1,5\nB;war;2\n\nGesamt:;;3,5\n",
        "text,year\ntax,1990\nwar,1991\n,\nSource: Eurostat,\n* provisional,\n",
        "party,text,n\nA,tax,1\nB,war,2\nTotal,,3\nQuelle: Destatis,,\n",
    ],
)
def test_further_headers_and_totals_are_no_documents(content):
    table = ps.readtext(saved(content))
    assert table["text"].tolist() == ["tax", "war"]
    assert "year" not in table or table["year"].tolist() == [1990, 1991]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("text,year\ntax,1990\nyear,text\n1991,war\n", "row 2 below the header is another header"),
        ("text,year\ntax,1990\n\ufefftext,party\nwar,Left\n", "is another header"),
        ("text,n\ntax,1\nwar,2\nTotal,1.5\n", '"Total", looks like a summary'),
        ("text,n\ntax,1\nwar,2\nSource: Eurostat,\n", "looks like a note below the table"),
        ("text,n\n,(seats)\na,1\nb,2\nc,3\n", "looks like a second header"),
        ("text,n,m\nAnswer,Age,Year\na,1,4\nb,2,5\nc,3,6\n", "looks like a second header"),
    ],
)
def test_a_row_that_may_not_be_data_is_refused(content, message):
    with pytest.raises(ValueError, match=message):
        ps.readtext(saved(content))


@pytest.mark.parametrize(
    "content",
    [
        "text,cmp_code,eu_code\nOur manifesto,H,H\na,301,0\nb,502,0\nc,701,0\n",
        "text,age,pay\nFine,refused,unknown\n" + "a,30,1\n" * 25 + "b,refused,unknown\n",
        "firm,text,n\nShell,a,1\nBP,b,2\nTotal,2020 was a hard year,3\n",
        "text\ntax\nSource: he will resign\n",
        "text,code\ntax,\nwar,\nNote: he will resign,\n",
    ],
)
def test_rows_that_look_like_headers_totals_or_notes_are_kept(content):
    assert len(ps.readtext(saved(content))) == content.count("\n") - 1


def test_a_note_below_a_sheet_is_no_document():
    rows = [["text", "n"], ["tax", 1], ["war", 2], [], ["Source: Eurostat"]]
    assert ps.readtext(as_workbook(rows))["text"].tolist() == ["tax", "war"]


def test_an_error_names_utf16_for_excels_unicode_text():
    with pytest.raises(ValueError, match='encoding="utf-16"'):
        ps.readtext(saved("text\tyear\ntax\t1990\n", "a.txt", "utf-16"))


def test_a_collection_may_describe_itself():
    about = {"description": "All speeches of 2020.", "meta": {"by": "Made by our lab."}}
    table = ps.readtext(as_json(about | {"speeches": [{"text": "tax"}, {"text": "war"}]}))
    assert table["text"].tolist() == ["tax", "war"]
    with pytest.raises(ValueError, match='has text in "description"'):
        ps.readtext(as_json(about | {"comments": [{"text": "Good"}]}))


def test_a_feeds_own_description_is_no_document():
    items = "".join(f"<item><description>{text}</description></item>" for text in ("tax", "war"))
    feed = saved(f"<rss><channel><description>News</description>{items}</channel></rss>", "a.xml")
    assert ps.readtext(feed, text_field="description")["text"].tolist() == ["tax", "war"]


def test_reddits_dumps_are_unpacked():
    with zstd.open("RC_2020-01.zst", "wt", options={zstd.CompressionParameter.window_log: 28}) as f:
        f.write('{"subreddit": "a", "body": "tax"}\n{"subreddit": "a", "body": "war"}\n')
    assert ps.readtext("RC_2020-01.zst")["text"].tolist() == ["tax", "war"]
    with pytest.raises(ValueError, match="cannot unpack"):
        ps.readtext(saved("not packed", "a.csv.zst"))


def test_answers_that_look_like_extras_are_kept():
    content = "n,text\nunknown,text\n1,#YES!\n2,a\n3,Total\n"
    assert ps.readtext(saved(content))["text"].tolist() == ["text", "#YES!", "a", "Total"]
    ours = pd.DataFrame({"text": ["#NAME?", "a", "Total"], "n": [1, 2, 3]})
    ps.write_table(ours, "a.csv")
    assert ps.read_table("a.csv").equals(ours)


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        ("a;b\n1.234;12.345,6\n2;1\n", [1234, 2]),
        ("a;b\n1.234;x\n12.345,6;y\n", [1234, 12345.6]),
        ("a;b\n1.234;0.5\n", [1.234]),
        ("a;b\n1.234;x\n", ["1.234"]),
        ("a;b;c\n1.234;0.5;0,5\n", ["1.234"]),
        ("a;b;c\n1.234;11.2019;0,5\n", [1234]),
        ('a,b\n1.234,"1,3"\n', ["1.234"]),
        ("a;ResponseId;b\n1,234;R_1;0,5\n", [1.234]),
        ("a,b\n1.234,x\n", [1.234]),
        ('a,b\n"1,234",0.5\n', [1234]),
        ('a,b\n"1,3",0.5\n', ["1,3"]),
        ("a,b\n−3.5,x\n１２,y\n", [-3.5, 12]),
        ("a,b\n11.2019,x\n10.2020,y\n", ["11.2019", "10.2020"]),
        ("a,b\n2019.11,x\n2020.1,y\n", ["2019.11", "2020.1"]),
    ],
)
def test_a_number_is_read_as_its_table_writes_numbers(content, expected):
    assert ps.read_table(saved(content))["a"].tolist() == expected


def test_a_sheets_own_numbers_are_never_thousands():
    table = ps.read_table(as_workbook([["a", "b"], [1.234, 1.234], ["12.345,6", 2]]))
    assert lists(table, "a", "b") == [[1.234, 12345.6], [1.234, 2]]


@pytest.mark.parametrize("encoding", ["utf-16", "UCS-2LE"])
@pytest.mark.parametrize("column", ["text", "speech"])
def test_excels_unicode_text_is_a_table(encoding, column):
    name = saved(f"\ufeff{column}\tyear\r\nTax cut\t1990\r\nWar\t1991\r\n", "a.txt", "utf-16le")
    assert lists(ps.readtext(name, encoding=encoding), "text", "year") == [
        ["Tax cut", "War"],
        [1990, 1991],
    ]


@pytest.mark.parametrize(
    "text",
    ["\tWe are free.\n\tSo are you.\n\tGood.", "Ann:\tHello\nBo:\tHi\nAnn:\tBye", '"A" "B" c'],
)
def test_prose_with_tabs_is_no_table(text):
    assert ps.readtext(saved(text, "a.txt"))["text"].tolist() == [text]


def test_columns_of_one_name_are_numbered():
    name = saved("text,a.2," + ",".join("a" * 4) + "\nx" + ",1" * 5)
    assert list(ps.readtext(name))[2:] == ["a.2", "a", "a.1", "a.3", "a.4"]


def test_a_survey_may_have_many_columns():
    name = saved("doc_id,text," + ",".join(f"q{i}" for i in range(110)) + "\na,x" + ",1" * 110)
    assert ps.readtext(name, docvars=name).shape == (1, 223)


def test_a_wide_table_lists_its_likely_texts_first():
    with pytest.raises(ValueError, match='choose one of "answer", "note"'):
        ps.readtext(as_json({f"q{i}": i for i in range(30)} | {"note": "a", "answer": "b c"}))


def listing_of(*children):
    return {"kind": "Listing", "data": {"after": None, "children": list(children)}}


def comment(body, replies=""):
    return {"kind": "t1", "data": {"subreddit": "uk", "body": body, "replies": replies}}


def thread(text):
    comment = {"snippet": {"textDisplay": "<b>x</b>", "textOriginal": text}}
    return {"kind": "youtube#commentThread", "snippet": {"topLevelComment": comment}}


A, B = "Tax & spend", "War\n\nPeace"
TWEETS = [
    {"id": "1", "edit_history_tweet_ids": ["1"], "text": "Tax &amp; spend"},
    {"id": "2", "edit_history_tweet_ids": ["2"], "text": "War…", "note_tweet": {"text": B}},
]
POSTS = [{"cid": "b", "record": {"text": text}, "labels": [{"val": "x"}]} for text in (A, B)]
TOOTS = ["<p>Tax &amp; <a href='x'>sp<span>end</span></a></p>", "<p>War</p><p>Peace</p>"]
CHAT = {
    "name": "Our channel",
    "type": "public_channel",
    "id": 1,
    "messages": [
        {"id": 1, "type": "service", "text": ""},
        {"id": 2, "type": "message", "text": ["Tax ", {"type": "bold", "text": "& spend"}, ""]},
        {"id": 3, "type": "message", "text": B, "text_entities": [{"type": "plain", "text": B}]},
    ],
}
EXPORTS = {
    "pages": [{"data": [{"id": "1", "text": text}], "meta": {}} for text in (A, B)],
    "X, pages": [
        {"data": TWEETS[:1], "includes": {"tweets": TWEETS}, "errors": [{"title": "Not Found"}]},
        {"meta": {"result_count": 0}, "__twarc": {"url": "y" * 200}},
        {"data": TWEETS[1:], "__twarc": {"url": "x" * 200}},
    ],
    "X, stream": [{"data": tweet, "matching_rules": [{"id": "5"}]} for tweet in TWEETS],
    "X, version 1": [
        {"id_str": "1", "full_text": "Tax &amp; spend", "entities": {"hashtags": [{"text": "a"}]}},
        {"limit": {"track": 5}},
        {"id_str": "2", "text": "War…", "extended_tweet": {"full_text": B}},
    ],
    "Reddit, thread": [
        [
            listing_of({"kind": "t3", "data": {"subreddit": "uk", "title": A, "selftext": ""}}),
            listing_of({"kind": "more", "data": {"children": ["c"]}}, comment(B)),
        ]
    ],
    "Reddit, replies": [listing_of(comment("Tax &amp; spend", listing_of(comment(B))))],
    "Reddit, dump": [
        {"subreddit": "uk", "title": A, "selftext": "[removed]", "created_utc": 1577836800},
        {"subreddit": "uk", "title": "War", "selftext": "Peace", "created_utc": "1577836800"},
    ],
    "Bluesky, feed": [{"feed": [{"post": p, "reply": {"parent": POSTS[0]}} for p in POSTS]}],
    "Bluesky, search": [{"posts": [post], "cursor": "1"} for post in POSTS],
    "Bluesky, stream": [{"commit": c} for c in (*POSTS, {"cid": "b", "record": {"subject": "x"}})],
    "Mastodon": [
        [{"spoiler_text": "", "content": TOOTS[0], "reblog": None, "text": None}],
        [{"spoiler_text": "", "content": "", "reblog": {"content": TOOTS[1]}}],
    ],
    "Mastodon, archive": [
        {
            "type": "OrderedCollection",
            "orderedItems": [
                {"type": "Announce", "object": "https://example.org/1"},
                *({"object": {"attributedTo": "a", "content": toot}} for toot in TOOTS),
            ],
        }
    ],
    "YouTube": [{"etag": text[:3], "items": [thread(text)]} for text in (A, B)],
    "Telegram, chat": [CHAT],
    "Telegram, account": [
        {"about": "Here is your data.", "contacts": {"list": [{"a": 1}]}, "chats": {"list": [CHAT]}}
    ],
    "LimeSurvey": [{"responses": [{"1": {"text": A}}, {"2": {"text": B}}]}],
    "a collection": [{"source": "UN General Debate", "speeches": [{"text": A}, {"text": B}]}],
    "records with lists": [{"text": text, "tags": [{"text": "a"}]} for text in (A, B)],
}


@pytest.mark.parametrize("values", EXPORTS.values(), ids=EXPORTS)
def test_an_export_gives_a_document_for_each_post(values):
    assert ps.readtext(as_json(*values))["text"].tolist() == [A, B]


def test_xs_archive_is_a_script():
    tweets = [{"tweet": {"id_str": "1", "full_text": "Tax &amp; spend", "lang": "en"}}]
    table = ps.readtext(saved(f"window.YTD.tweets.part0 = {json.dumps(tweets)}", "tweets.js"))
    assert lists(table, "text", "lang") == [[A], ["en"]]


def test_news_services_wrap_their_articles():
    articles = [{"abstract": text, "keywords": [{"value": "a b"}]} for text in (A, B)]
    pages = [{"copyright": "All rights reserved.", "response": {"docs": [a]}} for a in articles]
    for values in pages, [{"response": {"status": "ok", "results": articles}}]:
        assert ps.readtext(as_json(*values))["text"].tolist() == [A, B]
        assert ps.readtext("a.json", text_field="abstract")["text"].tolist() == [A, B]


@pytest.mark.parametrize(
    ("values", "message"),
    [
        ([{"story": "Taxes rise today.", "items": [{"name": "A B"}]}], 'has text in "story"'),
        ([{"lines": ["Taxes rise"], "authors": [{"name": "A B"}]}], 'has text in "lines"'),
        ([{"data": [{"text": "a"}, None]}, {"data": [{"text": "b"}]}], "on every page"),
        ([{"data": [{"text": "a"}]}, {"data": {"text": "b"}}], "on every page"),
        ([{"data": [{"id": 1}], "includes": {"tweets": TWEETS}}], 'no column named "text"'),
        ([{"train": [{"text": "a"}], "test": [{"text": "b"}]}], "several tables"),
    ],
)
def test_json_whose_documents_are_unclear_is_refused(values, message):
    with pytest.raises(ValueError, match=message):
        ps.readtext(as_json(*values))


def test_an_article_is_not_its_authors_or_comments():
    article = {"title": "Budget", "body": "Taxes rise today.", "authors": [{"name": "A B"}] * 2}
    with pytest.raises(ValueError, match='choose one of "title", "body"'):
        ps.readtext(as_json(article))
    assert ps.readtext("a.json", text_field="body")["text"].tolist() == ["Taxes rise today."]
    with pytest.raises(ValueError, match=r'as "inhalt" or "autoren\.name"'):
        ps.readtext(as_json({"inhalt": "Steuern steigen", "autoren": [{"name": "A B"}]}))
    with pytest.raises(ValueError, match=r'as "body" or "comments\.text"'):
        ps.readtext(as_json(*[article | {"comments": [{"text": "Good"}]}] * 2))
    table = ps.readtext("a.json", text_field="comments.text")
    assert lists(table, "text", "parent.title") == [["Good"] * 2, ["Budget"] * 2]
