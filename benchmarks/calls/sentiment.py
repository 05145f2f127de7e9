"""Readability and sentiment."""

from benchmarks.calls import Call, alone

OBJECTS = {
    "moods": "dictionary({'pos': featnames(x)[::7], 'neg': featnames(x)[3::7]})",
    "poles": "moods.with_polarity({'pos': 'pos', 'neg': 'neg'})",
    "valences": "moods.with_valence({'pos': 1.5, 'neg': -1})",
    "by_pole": "dfm_lookup(x, moods, nomatch='other')",
    "spoken": "featnames(x)",
}

CALLS = [
    Call("textstat_readability(speeches)", r="textstat_readability(speeches)", agrees=False),
    Call(
        "textstat_readability(speeches, 'all')",
        r="textstat_readability(speeches, 'all')",
        agrees=False,  # the word lists differ a little
    ),
    Call("nsyllable(spoken)", r="nsyllable::nsyllable(spoken)", agrees=False),
    *(
        Call(code, r=f"quanteda.sentiment::{code}")
        for code in (
            "textstat_polarity(toks, poles)",
            "textstat_polarity(x, poles)",
            "textstat_valence(toks, valences)",
            "textstat_valence(x, valences)",
            "sent_logit(by_pole)",
            "sent_abspropdiff(by_pole)",
            "sent_relpropdiff(by_pole)",
        )
    ),
    *alone("polarity(poles)\nvalence(valences)"),
]
