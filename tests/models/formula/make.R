# Records R's design matrices in designs.rds. Run it in this folder.
library(splines)
s <- stm::s
i <- 1:24
data <- data.frame(
  x = (i^2 %% 23) / 4 + 1, n = i %% 7, tied = pmax(i - 8, 0), flag = i %% 5 < 2,
  party = c("left", "Right", "centre")[i %% 3 + 1], sex = factor(i %% 2, labels = c("m", "f")),
  rank = factor(i %/% 5, ordered = TRUE), day = as.Date("2020-01-01") + i^2
)
data$`first name` <- letters[i %/% 13 + 1]
new <- transform(data[c(2, 5, 23), ], x = c(-1, 3, 9))
names(new) <- names(data)
formulas <- c(
  "~1", "~x + party", "~party * x", "~x:party", "~party:sex", "~0 + x + sex + party", "~party * sex - 1",
  "~sex:x + party + x", "~(party + sex + x)^2", "~party/x", "~x %in% sex + sex", "~flag * rank",
  "~party * sex * x - party:sex", "~factor(n) + log(x + 2) + I(x^2/-2)", "~relevel(sex, ref = 'f') + day",
  "~s(x)", "~s(n) + sex", "~s(x, 4):sex", "~bs(x, degree = 2, knots = c(2, 4))", "~bs(tied, df = 7)",
  "~splines::bs(x, 5, intercept = TRUE, Boundary.knots = c(2, 5))", "~ns(x)", "~ns(x, 4) * flag",
  "~ns(x, df = 3, intercept = TRUE)", "~poly(x, 3)", "~poly(n, 2, raw = TRUE) + scale(x)",
  "~I(party == 'left') + I(n %in% c(1, 2)) + I(!flag & x > 2)", "~`first name` + as.numeric(sex)",
  "~x:sex + x:party", "~. - day - rank"
)
designs <- lapply(setNames(nm = formulas), function(text) suppressWarnings(list(
  own = model.matrix(as.formula(text), data),
  new = unname(stm::makeDesignMatrix(as.formula(text), data, new, test = FALSE, sparse = FALSE)[, , drop = FALSE])
)))
saveRDS(list(data = data, new = new, designs = designs), "designs.rds", compress = "xz")
