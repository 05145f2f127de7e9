"""The colours of plots and reports. This module loads no plotting library."""

from collections.abc import Iterable
from itertools import cycle

from polisemi.interface.messages import NONE_OF_THESE

# Okabe and Ito's colours without their pale yellow. Each further one is the farthest in CIELAB
# from all before it, under normal vision and simulated protanopia, deuteranopia and tritanopia.
COLORS = (
    *("#0072B2", "#E69F00", "#009E73", "#CC79A7", "#56B4E9", "#D55E00", "#222222"),
    *("#773311", "#AACC77", "#663366", "#223399", "#9988FF", "#EEBBCC", "#889955", "#115544"),
    *("#88CC99", "#776644", "#995577", "#AA5522", "#CCCC55", "#554488", "#44DDFF", "#BB9944"),
    *("#AA1155", "#EE99CC"),
)
DISTINCT = 7  # more categories than this need a label, a shape or a dash as well as a colour

PRIMARY, CONTRAST = COLORS[:2]
ALERT = COLORS[5]
INK = "#222222"
MUTED = "#666666"  # for text of second rank
NEUTRAL = "#B3B3B3"  # for marks in the background, or of no category
GRID = "#E6E6E6"

# All three have the same widths, so a chart that is laid out with one fits with the others.
FONT = "Arial, Helvetica, Liberation Sans, sans-serif"


def colors(levels: Iterable[object]) -> dict[str, str]:
    """Return a colour for each distinct level, which is the same in every plot of those levels."""
    chosen = zip(dict.fromkeys(map(str, levels)), cycle(COLORS))
    return {name: NEUTRAL if name == NONE_OF_THESE else color for name, color in chosen}
