"""Label the House of Commons topics of Herzog et al. (2018) from the CAP codebook, and plot them.

python examples/commons_labels.py DATA docs/images/labels.png
"""

import sys
from pathlib import Path

import pandas as pd

import polisemi as ps

data, picture = map(Path, sys.argv[1:])
book = ps.codebook(pd.read_csv(data / "cap" / "cap_master_codebook_v1.1.csv"))
labels = ps.label_topics(pd.read_csv(data / "cap" / "commons_topics.csv"), book)
labels = labels.with_overrides({6: "Devolution", 18: "Government Operations"})
print(labels)
ps.save_plot(ps.textplot_labels(labels), picture, dpi=110)
