"""Model formulas as R reads them. `design.Design` turns one into a matrix."""
