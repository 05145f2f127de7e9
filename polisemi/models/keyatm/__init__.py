"""The keyword-assisted topic models of Eshima, Imai and Sasaki (2024), as in R's keyATM."""
