"""The example of a coded validation sheet."""

from pathlib import Path

import pandas as pd

data_sheet_inaugural = pd.read_csv(Path(__file__).with_suffix(".csv"), encoding="utf-8")
"""The sheet of the manual's worked study, without its texts. Its 300 codes are model-labelled."""
