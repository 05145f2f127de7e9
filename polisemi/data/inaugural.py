"""The example corpus."""

from pathlib import Path

import pandas as pd

from polisemi._corpus.create import corpus
from polisemi.interface.old_pandas import as_on_pandas_3

_FILE = Path(__file__).with_name("inaugural.parquet")

data_corpus_inaugural = corpus(
    as_on_pandas_3(pd.read_parquet)(_FILE).astype({"Year": "int64"}),
    meta={
        "title": "US presidential inaugural addresses",
        "description": "Each inaugural address since 1789, with its year, president and party.",
        "source": "Gerhard Peters and John T. Woolley, The American Presidency Project, "
        "as compiled in the R package quanteda 4.4",
        "url": "https://www.presidency.ucsb.edu",
    },
)
"""The 60 US inaugural addresses, with the docvars Year, President, FirstName and Party."""
