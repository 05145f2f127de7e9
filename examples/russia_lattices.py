"""Four lattices of the UN speeches of 2007-2010 that mention Russia.

    python examples/russia_lattices.py DATA OUT

DATA holds ungdc/ungdc.parquet, the UN General Debate Corpus of Jankin, Baturo and Dasandi.
Entities need the extra `ner` and spaCy's model en_core_web_sm.
"""

import argparse
from pathlib import Path

import pandas as pd

import polisemi as ps

# Words that nearly every speech at the UN is full of.
COMMONPLACES = ["united", "nation*", "international", "countr*", "state*", "world", "also", "must"]
SPELLINGS = {
    "Russia": ["Russian Federation"],
    "United States": ["United States of America", "US", "USA"],
    "EU": ["European Union"],
    "China": ["People's Republic of China"],
    "Obama": ["Barack Obama"],
    "General Assembly": ["Assembly"],
    "NPT": ["*Non-Proliferation*"],
}
NOT_NAMES = ["State", "States", "Treaty", "Powers"]

parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
parser.add_argument("data", type=Path)
parser.add_argument("out", type=Path, nargs="?", default=Path("russia-lattices"))
args = parser.parse_args()
args.out.mkdir(parents=True, exist_ok=True)

years = [("year", ">=", 2007), ("year", "<=", 2010)]
table = pd.read_parquet(args.data / "ungdc" / "ungdc.parquet", filters=years)
speeches = ps.corpus(table[table["text"].str.contains("Russia")])

# As in the paper, stems and topics describe speeches, and entities the paragraphs about Russia.
named = {
    "about": "russia*",
    "entities": ps.entity_mentions(speeches, about="russia*"),
    "merge": SPELLINGS,
    "remove": NOT_NAMES,
}
contexts = {
    "stems": (31, {"remove": COMMONPLACES}),
    "topics": (17, {"remove": COMMONPLACES, "threshold": 100, "seed": 1}),
    "entities": (21, named),
    "entity_topics": (17, named | {"min_docfreq": 3, "k": 10, "threshold": 0.12, "seed": 1}),
}

print("| kind | objects | attributes | concepts | drawn |\n|---|---|---|---|---|")
for kind, (drawn, options) in contexts.items():
    context = ps.formal_context(speeches, kind, **options)
    lattice = ps.concept_lattice(context)
    stable = ps.lattice_prune(lattice, drawn)
    diagram = ps.textplot_lattice(stable)
    ps.save_plot(diagram, args.out / f"lattice-{kind}.png", dpi=96)
    ps.save_plot(diagram, args.out / f"lattice-{kind}.html")
    ps.write_lattice(stable, args.out / f"lattice-{kind}.csv")
    print(f"| {kind} | {context.shape[0]} | {context.shape[1]} | {len(lattice):,} | {drawn} |")
