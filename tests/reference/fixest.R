# Makes fixest.json. From the project's root: Rscript tests/reference/fixest.R
library(fixest)
source("tests/reference/panels.R")

case <- function(keys) {
  data <- rows_of(keys)
  formula <- as.formula(paste(keys$response, "~", paste(keys$predictors, collapse = "+"), "|",
                              paste(keys$fixed_effects, collapse = "+")))
  errors <- if (is.null(keys$cluster)) "iid" else reformulate(keys$cluster)
  # A level with one row is kept, as it is here.
  fit <- feols(formula, data, vcov = errors, weights = ~weight, fixef.rm = "none",
               fixef.tol = 1e-10)
  bounds <- confint(fit)
  terms <- list(estimate = coef(fit), se = se(fit), p = pvalue(fit), low = bounds[[1]],
                high = bounds[[2]])
  list(keys = keys, terms = lapply(terms, function(values) I(as.numeric(values))),
       within_r2 = unname(r2(fit, "wr2")))
}

models <- c(absorbing, list(
  no_clusters = model(c("firm", "year"), NULL, where = "seen == 1", errors = "classical")
))
write_cases(lapply(models, case), "fixest", "fixest.json")
