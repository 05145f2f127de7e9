"""The tables behind keyATM's plots, as R's `values_fig()` gives them."""

from typing import Any

import numpy as np
import pandas as pd

from polisemi.compute.arrays import Flags
from polisemi.interface import check
from polisemi.interface.messages import listing, suggestion
from polisemi.interface.types import Categories
from polisemi.models.keyatm.intervals import Interval, Point, intervals
from polisemi.models.keyatm.model import KeyatmModel
from polisemi.models.keyatm.top import top_words


def shown_topics(topics: "pd.Index[Any]", show_topic: Categories, default: int = 0) -> list[int]:
    """Return the places of the topics that are named, or numbered from 1, or of the first ones."""
    if show_topic is None:
        return list(range(default or len(topics)))
    places = []
    for topic in check.vector(show_topic):
        if isinstance(topic, str) and topic not in topics:
            raise ValueError(f'there is no topic "{topic}" to show: {suggestion(topic, topics)}')
        number = topics.tolist().index(topic) + 1 if isinstance(topic, str) else topic
        places.append(check.integer("show_topic", number, 1, len(topics)) - 1)
    if not places:
        raise ValueError("show_topic must give at least one topic, or be None")
    return list(dict.fromkeys(places))


def alpha_values(x: KeyatmModel, start: float, show_topic: Categories) -> pd.DataFrame:
    """Return the "alpha" of each "Topic" at each "Iteration", and in each "State" if it has any."""
    places = shown_topics(_keyword_topics(x), show_topic)
    if (draws := x.values_iter.get("alpha_iter")) is None:
        raise ValueError(
            "the model has no draws of alpha: only the base and dynamic models make them, unless "
            'options={"estimate_alpha": False}'
        )
    keys = [name for name in ("State", "Iteration") if name in draws]
    draws = draws[_from(draws["Iteration"], start) & draws["Topic"].isin(np.add(places, 1))]
    table: pd.DataFrame = draws.sort_values([*reversed(keys), "Topic"], ignore_index=True)
    if "State" in keys:
        table["State"] = pd.Categorical(
            table["State"].astype(str), table["State"].astype(str).unique()
        )
    return table.assign(Topic=x.categories[table["Topic"] - 1])[[*keys, "Topic", "alpha"]]


def fit_values(x: KeyatmModel, start: float) -> pd.DataFrame:
    """Return the "value" of each of the "Measures" at each "Iteration"."""
    if (fit := x.model_fit) is None:
        raise ValueError("the model has no record of its fit: fit it with at least one iteration")
    return fit[_from(fit["Iteration"], start)].melt("Iteration", var_name="Measures")


def pi_values(x: KeyatmModel, show_topic: Categories, start: float, *how: Any) -> pd.DataFrame:
    """Return each "Topic"'s interval, or without stored draws its last "Probability"."""
    places, values = shown_topics(_keyword_topics(x), show_topic), x.values_iter
    names = x.categories[places]
    if "pi_iter" not in values:
        last = pd.DataFrame(x.pi).take(sorted(places)).reset_index(drop=True)
        return last.assign(Topic=x.categories[sorted(places)], Probability=last["Proportion"] / 100)
    draws = np.vstack(list(values["pi_iter"]))[_from(np.atleast_1d(values["used_iter"]), start)]
    table = intervals(draws[:, places], *how).set_axis(names)
    return table.sort_index().reset_index(names="Topic")


def share_values(
    x: KeyatmModel, n: int, show_topic: Categories, labels: list[str] | None, by_size: bool
) -> pd.DataFrame:
    """Return each "Topic"'s mean share "Topicprop" and its "Topwords", from the top of a plot."""
    places = shown_topics(x.categories, show_topic)
    names = x.categories[places] if labels is None else pd.Index(labels)
    if len(names) != len(places) or names.has_duplicates:
        raise ValueError(
            f"label_topic must give another name to each of {len(places)} topics, "
            f"got {listing(names)}"
        )
    if by_size and (bare := names.str.replace(r"^\d+_", "", regex=True)).is_unique:
        names = bare
    shares = x.theta.iloc[:, places].mean().to_numpy()
    words = [", ".join(own.dropna()) for _, own in top_words(x, n).iloc[:, places].items()]
    table = pd.DataFrame({"Topic": names, "Topicprop": shares, "Topwords": words})
    if by_size:
        table = table.sort_values("Topicprop", ascending=False, kind="stable", ignore_index=True)
    topics = pd.Categorical(table["Topic"], table["Topic"][::-1])
    return table.assign(Topic=topics, xpos=shares.max() + 0.01)


def trend_values(
    x: KeyatmModel, show_topic: Categories, labels: Any, ci: float, method: Interval, point: Point
) -> pd.DataFrame:
    """Return each "Topic"'s mean share at each "time_index", with an interval if it was stored."""
    if x.model != "dynamic" or "time_index" not in (values := x.values_iter):
        raise ValueError('the model has no periods: fit one with model="dynamic"')
    raw = np.atleast_1d(values["time_index"])
    times = pd.Series(raw if labels is None else labels).reset_index(drop=True)
    if len(times) == len(x.data) != len(raw):  # of which the empty documents were left out
        times = times[x.unit_lengths() > 0].reset_index(drop=True)
    if len(times) != len(raw) or times.hasnans:
        raise ValueError(
            f"time_index_label must have a value for each of {len(raw):,} documents, "
            f"got {times.count():,}"
        )
    places = shown_topics(x.categories, show_topic, x.keyword_k or 0)
    places.sort(key=lambda place: x.categories[place])
    codes, periods = pd.factorize(times, sort=True)
    draws = [np.asarray(theta)[:, places] for theta in values.get("theta_iter", [x.theta])]
    means = np.array([pd.DataFrame(d).groupby(codes).mean().to_numpy().ravel() for d in draws])
    keys = pd.MultiIndex.from_product(
        [periods, x.categories[places]], names=["time_index", "Topic"]
    )
    stored = "theta_iter" in values
    table = (
        intervals(means, ci, method, point) if stored else pd.DataFrame({"Proportion": means[0]})
    )
    states = np.atleast_1d(values["R_iter_last"])[raw - 1]
    known = pd.DataFrame({"time_index": times, "time_index_raw": raw, "state_id": states})
    return table.set_axis(keys).reset_index().merge(known.drop_duplicates(), on="time_index")


def _keyword_topics(x: KeyatmModel) -> "pd.Index[Any]":
    if not x.keywords_raw:
        raise ValueError("a weighted LDA has no keyword topics: fit the model with keyATM()")
    return x.categories[: len(x.keywords_raw)]


def _from(iterations: Any, start: float) -> Flags:
    return np.asarray(iterations >= check.number("start", start, high=iterations.max()))
