"""Input that both R and polisemi refuse."""

from validation.cases.inputs import COUNTS, KEYS, SEEDS, SPEECHES, TOKS
from validation.chain import R, each

DFM = TOKS.dfm()

ERRORS = [
    R.corpus(["a", "b"], docnames=each(["x"], ["x", "x"])),
    R.corpus(["a"], docvars=R.frame({"docid_": [1]})),
    R.frame({"body": ["a"], "n": [1]}).corpus(text_field=each("text", "n", 3)),
    R.frame({"text": ["a"]}).corpus(docid_field="id"),
    SPEECHES.corpus_reshape().corpus_reshape("paragraphs"),
    SPEECHES.corpus_reshape("words"),
    SPEECHES.corpus_subset(R.query("absent > 1", "absent > 1")),
    SPEECHES.docvars("absent"),
    each(SPEECHES, TOKS, DFM).rows(each(4, "absent")),
    SPEECHES.dfm(),
    TOKS.tokens_select("(", valuetype="regex"),
    TOKS.tokens_select(each(DFM, [1, 2])),
    TOKS.tokens_select("a", window=each(-1, [1, 2, 3])),
    TOKS.tokens_select("a", apply_if=[True, False]),
    TOKS.tokens_keep("a", selection="remove"),
    TOKS.tokens_lookup({"a": "b"}),
    TOKS.tokens_lookup(KEYS, levels=0),
    R.dictionary(each({"a": [1, 2]}, [["a"]], {"": "a"})),
    R.dictionary({"a": "b c"}, tokenize=True),
    R.dictionary(file=R.yaml(each("a: [b", "a: b\na: c"))),
    R.stopwords(each("ja", "klingon")),
    R.phrase("a b", separator="--"),
    DFM.dfm_trim(min_termfreq=2, termfreq_type="prop"),
    DFM.dfm_trim(sparsity=0.5, max_docfreq=1),
    DFM.textmodel_newsmap(TOKS.tokens_lookup(R.dictionary({"a": "zebra"})).dfm()),
    COUNTS.textmodel_lda(each(0, 1001)),
    COUNTS.textmodel_lda(3, max_iter=99),
    COUNTS.textmodel_lda(3, alpha=each(-1, [1, 2])),
    COUNTS.textmodel_seededlda(SEEDS, weight=each(5, [0.1, 0.2])),
]
