"""Saves the table of make.R as pandas writes OpenDocument. Run it in this folder, with odfpy."""

import pandas as pd

if __name__ == "__main__":
    table = pd.read_csv("write.csv", dtype={"doc_id": str}, keep_default_na=False)
    table.loc[1, ["iso", "share"]] = None
    table.astype({"share": float}).to_excel("pandas.ods", index=False)
