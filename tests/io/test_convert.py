"""A corpus as JSON."""

import json

import polisemi as ps


def test_a_corpus_as_json_escapes_what_json_must():
    texts = ['\\"</p>\\n', "".join(map(chr, range(1, 128))), "", "\u044f\n<"] * 3
    x = ps.corpus(texts)
    rows = [{"doc_id": name, "text": text} for name, text in zip(ps.docnames(x), x, strict=True)]
    plain = json.dumps(rows, ensure_ascii=False, separators=(",", ":"))
    assert ps.convert(x, "json") == plain.replace("</", "<\\/")
    assert json.loads(ps.convert(x, "json", pretty=True)) == rows
