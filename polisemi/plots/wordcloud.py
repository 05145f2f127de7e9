"""textplot_wordcloud()."""

from typing import Any

import altair as alt
import numpy as np
import pandas as pd

from polisemi._dfm.object import Dfm
from polisemi.compute.arrays import Floats
from polisemi.interface import check
from polisemi.interface.calls import public
from polisemi.interface.progress import progress
from polisemi.interface.types import OneOrMore
from polisemi.plots import lettering, options, palette, style
from polisemi.plots.keyness import key_features, sides_of
from polisemi.rng.rstream import Seed, open_stream

_CEX = 16  # pixels for each of R's units of size
_MOST_WORDS, _MOST_GROUPS = 2000, 8
_ASPECT = np.array([1.3, 1.0])


@public
def textplot_wordcloud(
    x: Dfm | pd.DataFrame,
    *,
    min_size: float = 0.5,
    max_size: float = 4,
    min_count: float = 3,
    max_words: int | None = None,
    color: OneOrMore[str] | None = None,
    font: str | None = None,
    rotation: float = 0.1,
    random_order: bool = False,
    random_color: bool = False,
    ordered_color: bool = False,
    labelcolor: str = palette.INK,
    labelsize: float = 1.5,
    comparison: bool | None = None,
    seed: Seed = 1,
) -> style.Chart:
    """Return a cloud of features, sized by their frequency. R: `textplot_wordcloud()`.

    The cloud grows until every word has its place.

    Args:
        x: A dfm, or the result of `textstat_keyness()`, whose most typical features are drawn.
        min_size: The size of a word of frequency zero. As in R, 1 is 12 points.
        max_size: The size of the most frequent word.
        min_count: Leave out rarer features.
        max_words: The most words to draw. By default 500, or 100 for keyness.
        color: Colours from the rarest words to the most frequent, or one for each document that
            is compared.
        font: The font of the words.
        rotation: The share of words that stand upright.
        random_order: Place the words in random order, and not the largest in the middle.
        random_color: Give each word one of the colours at random.
        ordered_color: `color` has a colour for each feature of `x`.
        labelcolor: The colour of the documents' names in a comparison.
        labelsize: Their size. 0 hides them.
        comparison: Give each of up to eight documents a sector, with the words whose share in it
            most exceeds their mean share. By default only for keyness.
        seed: Another number gives another layout.

    >>> x = ps.dfm(ps.tokens("tax tax tax spend spend war"))
    >>> ps.save_plot(ps.textplot_wordcloud(x, min_count=1), folder / "cloud.svg")
    """
    if not isinstance(x, Dfm | pd.DataFrame):
        raise TypeError(f"x must be a dfm or a table of keyness, got {check.shown(x)}")
    comparison = not isinstance(x, Dfm) if comparison is None else comparison
    check.flags(comparison=comparison)
    check.number("max_size", max_size, check.number("min_size", min_size, 0.1, 30), 30)
    check.number("rotation", rotation, 0, 1)
    check.number("labelsize", labelsize, 0, 30)
    default = 500 if isinstance(x, Dfm) else 100
    most = check.integer("max_words", default if max_words is None else max_words, 1, _MOST_WORDS)
    font, stream = options.font("font", font), open_stream(seed)[0]

    cloud, groups = weighted_words(x, most, check.number("min_count", min_count, 0), comparison)
    strength = (cloud["weight"] / cloud["weight"].max()).to_numpy()
    turns, shuffle, lots = stream.runif(3 * len(cloud)).reshape(3, -1)
    shades = (
        list(palette.COLORS[: len(groups)]) if color is None else options.colors("color", color)
    )
    if comparison:
        if len(shades) < len(groups):
            raise ValueError(f"color must have a colour for each of {len(groups)} documents")
        picks = cloud["group"].to_numpy()
    elif ordered_color:
        shades = options.each("color", shades, x.shape[1] if isinstance(x, Dfm) else len(x))
        picks = cloud.index.to_numpy()
    else:
        picks = np.ceil(len(shades) * (lots if random_color else strength)).astype(int) - 1
    cloud = cloud.assign(
        color=np.take(shades, picks),
        size=_CEX * (min_size + (max_size - min_size) * strength),
        angle=np.where(turns < rotation, 270, 0),
    )
    cloud = cloud.iloc[np.argsort(shuffle)] if random_order else cloud

    board, needed = lettering.Board(), lettering.boxes(cloud["word"].tolist(), cloud["size"], font)
    needed = np.where(cloud[["angle"]] > 0, needed[:, ::-1], needed)
    cloud[["x", "y"]] = _packed(board, needed, cloud["group"].to_numpy(), len(groups))
    titles = pd.DataFrame(
        {"word": groups if comparison and labelsize else [], "size": _CEX * labelsize}
    )
    titles["color"] = options.color("labelcolor", labelcolor)
    titles[["x", "y"]] = _around(board, titles, font)

    corner = board.lows.min(axis=0)
    width, height = np.ceil(board.highs.max(axis=0) - corner).tolist()
    for frame in (cloud, titles):
        frame[["x", "y"]] -= corner
    plot = alt.layer(
        lettering.words(cloud, font).encode(
            **lettering.as_given(angle="angle"), tooltip=["word:N", "count:Q"]
        ),
        lettering.words(titles, font, fontWeight="bold"),
    )
    return style.finish(plot.properties(width=width, height=height))


def weighted_words(
    x: Dfm | pd.DataFrame, most: int, min_count: float, comparison: bool
) -> tuple[pd.DataFrame, list[str]]:
    """Return the words by their place in `x`, the weightiest first, and their groups' names."""
    if isinstance(x, Dfm):
        words = pd.DataFrame({"word": x.features, "count": x.column_sums(), "group": 0})
        words = words[(words["count"] >= min_count) & (words["word"] != "")]
        words["weight"], groups = words["count"], [""]
        if comparison:
            if not 2 <= len(x) <= _MOST_GROUPS:
                raise ValueError(
                    f"a comparison takes 2 to {_MOST_GROUPS} documents, got {len(x):,}: "
                    "call dfm_group() or dfm_subset() first"
                )
            excess = _excess(x.matrix[:, words.index.to_numpy()].toarray())
            words = words.assign(weight=excess.max(axis=0), group=excess.argmax(axis=0))
            groups = x.documents.names.to_pylist()
    else:
        key = key_features(x, max(1, most // 2) if comparison else most, min_count, comparison)
        groups = sides_of(x)[: 1 + comparison]
        counts = key[["n_target", "n_reference"]].to_numpy().T
        words = pd.DataFrame({"word": key["feature"], "count": counts.sum(axis=0)})
        words["group"] = (key["side"] != groups[0]).astype(int)
        # Shares are of all that each side says, so that a word stays on the side it is key for.
        totals = x[["n_target", "n_reference"]].sum().to_numpy()[:, None]
        words["weight"] = np.ptp(counts / totals.clip(1e-300), axis=0) if comparison else counts[0]
        words.index = pd.Index(x["feature"]).get_indexer_for(words["word"])
    words = words[words["weight"] > 0]
    if words.empty:
        fix = ", or compare documents that differ" if comparison else ""
        raise ValueError(f"no feature is left with min_count={min_count:g}: lower it{fix}")
    return words.sort_values("weight", ascending=False, kind="stable").head(most), groups


def _excess(counts: Floats) -> Floats:
    shares = counts / counts.sum(axis=1, keepdims=True).clip(1e-300)
    return np.asarray(shares - shares.mean(axis=0))


def _packed(board: lettering.Board, needed: Floats, groups: Any, count: int) -> Floats:
    """Put each box at the free point of its group's sector that is nearest to the middle."""
    area = np.bincount(groups, needed.prod(axis=1)).max() * count
    reach = area**0.5 + needed.max()
    centres = np.empty_like(needed)
    sectors = _sectors(reach, count)
    with progress("Placing words", len(needed)) as advance:
        for i, (box, group) in enumerate(zip(needed, groups, strict=True)):
            while (found := board.place(box, sectors[group])) is None:
                reach *= 1.5
                sectors = _sectors(reach, count)
            centres[i] = found
            advance(1)
    return centres


def _sectors(reach: float, count: int) -> list[lettering.Spots]:
    """Return points that cover a disc evenly from the middle out, as a sunflower's seeds do."""
    steps = np.arange(40_000)
    turns = steps * (3 - 5**0.5) / 2 % 1
    points = reach * np.sqrt(steps / len(steps))[:, None] * _direction(turns)
    groups = (turns * count).astype(int)
    return [lettering.Spots(points[groups == group]) for group in range(count)]


def _direction(turns: Floats) -> Floats:
    angles = 2 * np.pi * turns
    return np.asarray(np.column_stack([np.cos(angles), -np.sin(angles)]) * _ASPECT)


def _around(board: lettering.Board, titles: pd.DataFrame, font: str) -> Floats:
    """Put each group's name outside its sector, as near as the words leave room."""
    centres = np.empty((len(titles), 2))
    if len(titles):
        needed = lettering.boxes(titles["word"].tolist(), titles["size"], font) * [1.1, 1] + 16
        far = 2 * np.abs([board.lows, board.highs]).max() + needed.sum()
        for i, way in enumerate(_direction((np.arange(len(titles)) + 0.5) / len(titles))):
            ray = np.arange(0, far, 3)[:, None] * way
            blocked = np.flatnonzero(~lettering.fits(needed[i], board.room(needed[i], ray)))
            centres[i] = ray[blocked.max(initial=-1) + 1]
            board.put(centres[i], needed[i])
    return centres
