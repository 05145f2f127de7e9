"""Making, reshaping, subsetting and describing a corpus."""

from validation.cases.inputs import AWKWARD, INAUGURAL, SPEECHES, TOKS
from validation.chain import BOTH, R, each

TABLE = {"id": [7, 8], "body": ["One. Two.", None], "n": [1.5, None], "ok": [True, False]}
BREAKS = [
    "Mr. Lee met Sen. Cruz in the U.S. Senate. it ended. Fine",  # abbreviations
    "One line\nwraps here.\n\nA new one\n\n\n\nAnd Mr.\n\nLee.\n",
    "\n\nStarts blank. Ends blank.\n\n",
    "Ends with Mr. ",
    'Lee said "Go." Then (why?) he left... Dr. No, Ph.D. Yes!\u2029Next\u2028line\x85here\u2029',
    "",
    "\n",
    "\U0001f600 Astral. \U0001d400 Bold\u00a0\u3000. \u4f60\u597d\u3002\u518d\u89c1\u3002",
    "A\n \nB.\tC\x0cD. \x1c",
]
SENTENCES = SPEECHES.corpus_reshape()
PARTS = R.corpus(["a", "b", "c"], docnames=["x", "y", "x"], unique_docnames=False)
OBJECTS = each(SPEECHES, SENTENCES, TOKS, TOKS.dfm())

CASES = [
    R.corpus(each(R.named(AWKWARD), "One.", ["tax", None], [])),  # missing and no texts
    R.corpus(["a", "b"], docnames=each(["e\u0301", "f"], [10, 20]), unique_docnames=BOTH),
    R.corpus(["a", "b"], docvars=R.frame({"n": [1, 2]}), meta={"source": "me", "n": 2}),
    R.frame(TABLE).corpus(text_field=each("body", 2), docid_field=each("id", 1, "doc_id")),
    R.frame(TABLE, ["r", "s"]).corpus(text_field="body", docid_field=each("doc_id", "row.names")),
    each(SPEECHES, SENTENCES, PARTS).corpus(),
    PARTS.corpus_reshape(to=each("sentences", "documents")),
    R.corpus(each(BREAKS, R.named(AWKWARD), [])).corpus_reshape(each("sentences", "paragraphs")),
    R.corpus(["One each.", "No suffix."]).corpus_reshape(use_docvars=True, verbose=True),
    SPEECHES.corpus_reshape(each("sentences", "paragraphs")).corpus_reshape(
        each("sentences", "documents")
    ),
    SENTENCES.rows([1, 2, 4]).corpus_reshape("documents"),
    INAUGURAL.corpus_reshape(each("sentences", "paragraphs")).ndoc(),
    INAUGURAL.docvars(),
    INAUGURAL.rows(1).as_character(),
    SPEECHES.corpus_subset(),
    SENTENCES.corpus_subset(
        each(
            R.query("year > 1990", "year > 1990"),
            R.query("year != 1990", "year != 1990"),
            R.query("not year > 2000", "!(year > 2000)"),
            R.query("party != 'L'", "party != 'L'"),
            R.query("party != 'L' or year == 2001", "party != 'L' | year == 2001"),
            R.query('iso == "NA"', "iso == 'NA'"),
            R.query("iso not in ['US', 'a == \"b\"']", "!iso %in% 'US'"),
            R.query("year.isna()", "is.na(year)"),
            R.query("segid_ == 1 and docid_ != 'lee'", "segid_ == 1 & docid_ != 'lee'"),
            R.query("docname_ == 'abe.2'", "docname_ == 'abe.2'"),
            R.query("year > 3000", "year > 3000"),
        ),
        drop_docid=BOTH,
    ),
    SPEECHES.corpus_subset([True, None, False, True]),
    OBJECTS.rows(each(0, [3, 1], [1, 0, 1]), drop_docid=BOTH),
    each(SPEECHES, TOKS, TOKS.dfm()).rows(each("abe", ["cruz", "lee"], [True, False] * 2)),
    OBJECTS.docnames(),
    OBJECTS.docid(),
    OBJECTS.segid(),
    OBJECTS.ndoc(),
    OBJECTS.docvars(each(None, "party", ["iso", "year"])),
    OBJECTS.meta(each(None, "title", "absent")),
    OBJECTS.meta("unit", type="object"),
    OBJECTS.assign(year=None, era="late").with_meta({"n": 1}),
    each(SPEECHES, TOKS, TOKS.dfm()).assign(iso=[4, 3, 2, 1]),
    each(SPEECHES, TOKS).with_docvars(each(None, R.frame({"n": [1, 2, 3, 4]}))),
    each(SPEECHES, TOKS).with_docnames(["a", "b", "a", "c"], unique_docnames=False),
    TOKS.dfm().with_docnames(["a", "b", "c", "d"]),
    each(SPEECHES, TOKS, R.tokens(["a", "b c"])).as_character(use_names=BOTH),
]
