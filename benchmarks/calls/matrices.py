"""Dfms, fcms, and the statistics of quanteda.textstats."""

from benchmarks.calls import Call, beside_r

OBJECTS = {
    "x": "dfm(words)",
    "by_speech": "dfm(long)",
    "dfm_some": "dfm(some)",
    "few_x": "dfm(tenth(few_long) if name == 'tweets' else few_long)",
    "top_x": "dfm_match(by_speech, topfeatures(by_speech, 200).index.tolist())",
    "dense": "as_matrix(top_x)",
    "reversed_names": "rev(featnames(x))",
    "links": "fcm(words, context='window')",
    "short_x": "dfm(tokens_chunk(words, 30)) if name == 'long' else x",
    "together": "fcm(tenth(short_x))",
    "square": "as_matrix(fcm(top_x))",
    "pairs": "textstat_collocations(some, min_count=1 if name == 'short' else 2)",
    "cosines": "textstat_simil(few_x, method='cosine')",
}

CALLS = [
    *beside_r("""
        dfm(words)
        dfm(long)
        dfm_trim(x, min_termfreq=2)
        dfm_select(x, seeds)
        dfm_keep(x, prefix)
        dfm_remove(x, prefix)
        dfm_lookup(x, seeds)
        dfm_subset(x, recent)
        dfm_sample(x, seed=1)
        dfm_group(x, countries)
        dfm_weight(x, "prop")
        dfm_weight(x, "logcount")
        dfm_tfidf(x)
        dfm_smooth(top_x)
        dfm_match(x, reversed_names)
        dfm_replace(x, common, rev(common))
        dfm_sort(x)
        dfm_wordstem(x)
        dfm_tolower(x)
        dfm_toupper(x)
        dfm_compress(x)
        docfreq(x)
        featfreq(x)
        featnames(x)
        nfeat(x)
        topfeatures(x)
        sparsity(x)
        rowSums(x)
        rowMeans(x)
        colSums(x)
        colMeans(x)
        t(x)
        rbind(by_speech, few_x)
        cbind(by_speech, top_x)
        convert(x, "tripletlist")
        fcm(words, context="window")
        fcm(short_x)
        fcm_select(links, seeds)
        fcm_keep(links, prefix)
        fcm_remove(links, prefix)
        fcm_sort(links)
        fcm_compress(together)
        fcm_tolower(together)
        fcm_toupper(together)
        textstat_collocations(some, min_count=2)
        textstat_collocations(some, size=3, min_count=2)
        textstat_select(pairs, prefix)
        textstat_frequency(x)
        textstat_keyness(x, recent)
        textstat_entropy(by_speech)
        textstat_lexdiv(by_speech)
        textstat_summary(some)
    """),
    *beside_r(
        """
        textstat_simil(few_x, method="cosine")
        textstat_dist(few_x)
        """,
        power=2,
    ),
    Call("bootstrap_dfm(dfm_some, 2, seed=1)", r="bootstrap_dfm(dfm_some, 2)"),
    Call("as_data_frame(cosines)", r="as.data.frame(cosines)", power=2),
    Call("as_matrix(top_x)", r="as.matrix(top_x)"),
    Call("as_dfm(dense)", r="m <- as.matrix(dense); as.dfm(m)"),
    Call("as_fcm(square)", r="m <- as.matrix(square); as.fcm(m)"),
    Call("is_dfm(x)", r="is.dfm(x)"),
    Call("is_fcm(links)", r="is.fcm(links)"),
    Call("is_collocations(pairs)", r="is.collocations(pairs)"),
    Call("nscrabble(strings[:20000])", r="nscrabble(head(strings, 20000))"),
]
