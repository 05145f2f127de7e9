"""Making dictionaries, and taking them apart."""

from validation.cases.inputs import KEYS, NESTED
from validation.chain import BOTH, R, each

MIXED = {
    "a": {"": ["Own", "own"], "b": [" x ", "y", "y"], "c": {"b": "z"}},
    "d": {"b": "w"},
    "e": [],
}
YAML = """\
# A comment
economy:
  - Tax*
  - "*ism"
  - free_trade
world:
  east: [Japan, 'Viet Nam']
  west:
    - [Caf\u00e9]
    - note: [nested]
single: word
empty:
shared: &shared [a, b]
again: *shared
"""

CASES = [
    R.dictionary(each(NESTED, MIXED), tolower=BOTH),
    R.dictionary(NESTED, levels=each(1, 2, 3, [1, 2], [2, 3], [1, 3])),
    R.dictionary(MIXED, levels=each(1, 2, [2, 3])),
    R.dictionary({"a": ["x_y", "p q"]}, separator="_"),
    R.dictionary(R.dictionary(NESTED, tolower=False)),
    R.dictionary(
        {"id": ["\u5370\u5ea6\u5c3c\u897f\u4e9a*", "*\u65e5\u672c\u7d4c\u6e08?", "a,b"]},
        tokenize=True,
    ),
    R.dictionary(file=R.yaml(YAML), tolower=BOTH, separator=each(" ", "_")),
    R.dictionary(file=R.yaml(YAML), format="YAML", encoding="utf-8", levels=2),
    KEYS.as_list(),
    each(KEYS, R.dictionary(MIXED)).as_list(flatten=True, levels=each(1, 2, [1, 2, 3], [1, 3])),
    KEYS.rows(each(0, [2, 1], ["conflict", "world"])),
    KEYS.field(each("world", "Economy")),
]
