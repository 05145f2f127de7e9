"""Texts and dictionaries that several groups use. All are invented, except the inaugurals."""

from validation.chain import R

AWKWARD = {
    "empty": "",
    "blank": " \t\n ",
    "accents": "Caf\u00e9 cafe\u0301 CAF\u00c9 Stra\u00dfe \u0130stanbul \u1100\u1161\u11a8 \u212b",
    "marks": "a \u0301b  \u200d\U0001f600 c\u00add e\u200bf \u2003 \u200d\U0001f600 \uff9e",
    "bom": "\ufeffFirst line.\r\nSecond line.\rThird\x0cpage.\x01",
    "hyphens": "pro-EU well\u2013known a--b 1990-91 x-1-y -a b- co\u2011op e\u0301-a a_-b",
    "punctuation": "vote:yes end.Next U.S. a_b it's \u201cit\u2019s\u201d ... ?! (a) 12:30",
    "numbers": "3.5% \u20ac9 $1,000.50 1st 2nd \u00bd \u0663\u0664 1.2.3 10kg + 4\u00b2",
    "web": "See https://a.example/x?y=1&z=2, WWW.b.example or www.c.example/d. (mp@e.example)",
    "tags": "#vote2024 @mp_1 #\u9078\u6319 a#b @ # x@y @@z #a#b @\u00e9 @a-b",
    "french": "L'Espagne et l\u2019Italie, aujourd'hui jusqu'\u00e0 qu'il d'l'eau l'1 m'a-t'il",
    "chinese": "\u5370\u5ea6\u5c3c\u897f\u4e9a\u4e3e\u884c\u9009\u4e3e\u3002\u7ecf\u6d4e\uff1aGDP",
    "japanese": "\u30bf\u30a4\u30e4\u306e\u4fa1\u683c\u304c\u3000\u4e0a\u304c\u3063\u305f\u3002",
    "thai": "\u0e01\u0e32\u0e23\u0e40\u0e25\u0e37\u0e2d\u0e01\u0e15\u0e31\u0e49\u0e07-\u0e44\u0e17\u0e22",
    "korean": "\ub300\ud55c\ubbfc\uad6d-\uad6d\ud68c 2024\ub144 UN\uc740",
    "greek": "\u039f\u0394\u039f\u03a3 \u03a3 \u0420\u043e\u0441\u0441\u0438\u044f-\u0415\u0421",
    "semitic": '\u05e6\u05d4"\u05dc \u05d1\u05d9\u05ea\u05be\u05e1\u05e4\u05e8 \u0633\u0644\u0627\u0645\u060c',
    "hindi": "\u092d\u093e\u0930\u0924 \u0938\u0930\u0915\u093e\u0930\u0964 \u0915\u094d\u200d\u0937",
    "emoji": "ok\U0001f44d\U0001f3fd \U0001f1e9\U0001f1ea\U0001f1eb\U0001f1f7 \u2764\ufe0f "
    "\U0001f468\u200d\U0001f469\u200d\U0001f467 1\ufe0f\u20e3",
}

SPEECHES = R.frame(
    {
        "doc_id": ["lee", "cruz", "blank", "abe"],
        "text": [
            "The United Nations Security Council met. Human rights matter!\n\nTaxes and the tax.",
            "A fair tax now, a fair TAX for the united nations. NATO and the G7 fight war on war.",
            "",
            "Papua New Guinea signed with Guinea Bissau. Free trade; free-trade taxis in 2024.",
        ],
        "year": [1990, 2001, None, 2024],
        "party": R.factor(["L", None, "R", "R"], ["R", "L", "X"]),
        "iso": ["NA", "US", None, "PG"],
    }
).corpus(meta={"title": "Speeches"})

TOKS = SPEECHES.tokens()
PADDED = TOKS.tokens_remove(["the", "and"], padding=True)

NESTED = {
    "world": {
        "un": ["united nations", "security council", "nations security", "council"],
        "places": {"gw": "Guinea Bissau", "pg": "Papua New Guinea", "gn": "Guinea"},
    },
    "Economy": ["tax*", "tax", "fair tax*", "free trade"],
    "conflict": ["war", "war on war", "security", "NATO"],
    "unused": ["zebra*"],
}
KEYS = R.dictionary(NESTED)

INAUGURAL = R.data("data_corpus_inaugural")
SEEDS = R.dictionary(
    {
        "economy": ["econom*", "tax*", "job*", "work*", "market*"],
        "world": ["war", "peace*", "world", "united states", "weapon*"],
        "faith": ["god*", "faith*", "pray*", "bless*", "spirit*", "must"],
    }
)
SENTENCES = (
    INAUGURAL.rows([51, 52, 56])
    .with_meta({"title": "Three addresses"})
    .corpus_reshape()
    .tokens(remove_punct=True, remove_numbers=True)
    .tokens_compound(SEEDS)
    .tokens_remove(R.stopwords("en"))
)
COUNTS = SENTENCES.dfm().dfm_trim(min_termfreq=5)
