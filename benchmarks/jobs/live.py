"""A whole script that starts R through rpy2: live.py table|data polisemi|rpy2 SPEECHES."""

import sys

import pandas as pd
from rpy2 import robjects
from rpy2.robjects import packages, pandas2ri

import polisemi as ps

job, library, speeches = sys.argv[1:]
ours = library == "polisemi"
converter = ps.r_converter() if ours else robjects.default_converter + pandas2ri.converter

if job == "table":  # to R and back
    sent = pd.read_parquet(speeches)[::4]
    sent = sent.assign(text=sent.text.str.split(". ", regex=False)).explode("text")
    sent = sent.reset_index(drop=True).astype({"text": "str"})
    if ours:
        back = ps.from_r(ps.to_r(sent))
    else:
        with converter.context():
            back = converter.rpy2py(converter.py2rpy(sent))
    assert back.text.tolist() == sent.text.tolist()
else:  # one of R's tables, through one of R's functions
    datasets, head = packages.importr("datasets"), robjects.r["head"]
    with converter.context():
        if ours:
            sent = ps.r_data("quakes", "datasets")
        else:
            sent = packages.data(datasets).fetch("quakes")["quakes"]
        assert head(sent).shape == (6, 5)
