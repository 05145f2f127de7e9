import numpy as np
import pandas as pd
import pytest

import polisemi as ps

TOPICS = ["tax", "war", "faith"]


@pytest.fixture(scope="session")
def made_up():
    """1,500 units whose `truth` is known. The model finds too little tax, and too much war."""
    rng = np.random.default_rng(1)
    document = np.sort(rng.choice(30, 1500, p=np.arange(1, 31) / 465))
    truth = rng.choice(4, 1500, p=[0.25, 0.1, 0.02, 0.63])
    odds = np.exp(rng.normal(size=(1500, 4)) + 3 * np.eye(4)[truth] + [-1, 0.5, -2, 1])
    chances, names = odds / odds.sum(axis=1, keepdims=True), np.array([*TOPICS, "none"])
    return pd.DataFrame(
        {
            "doc_id": [f"d{d}" for d in document],
            "segment": pd.Series(document).groupby(document).cumcount() + 1,
            "text": [f"Unit {i} on {names[t]}" + " too" * (i % 7) for i, t in enumerate(truth)],
            "topic": pd.Categorical.from_codes((chances.argmax(axis=1) + 1) % 4 - 1, TOPICS),
            "score": np.where(chances.argmax(axis=1) < 3, chances.max(axis=1), np.nan),
            **dict(zip(TOPICS, chances.T, strict=False)),
            "party": np.array(["left", "right", "green"])[document % 3],
            "year": 1990 + document // 2,
            "truth": names[truth],
        }
    )


@pytest.fixture
def units(made_up):
    return made_up.copy()


@pytest.fixture(scope="session")
def coded(made_up):
    """Draw a sheet, and fill it in with the truth."""

    def coded(n=200, seed=1):
        sheet = ps.validation_sheet(made_up, n, seed=seed)
        return sheet.assign(code=sheet.text.str.split().str[3])

    return coded
