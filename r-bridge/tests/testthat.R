library(testthat)
library(polisemi)

test_check("polisemi")
