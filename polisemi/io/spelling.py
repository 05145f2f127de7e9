"""Names that people type by hand, and so not always alike."""

import pandas as pd


def folded(names: "pd.Series[str]") -> "pd.Series[str]":
    """Return what "Civil rights", "CIVIL  RIGHTS" and "civil rights." have in common."""
    plain = names.str.normalize("NFKC").str.casefold()
    return plain.str.replace(r"\s+", " ", regex=True).str.rstrip(".,;: ")
