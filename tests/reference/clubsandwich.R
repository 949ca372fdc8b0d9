# Makes clubsandwich.json. From the project's root: Rscript tests/reference/clubsandwich.R
suppressPackageStartupMessages(library(clubSandwich))
source("tests/reference/panels.R")

case <- function(keys) {
  data <- rows_of(keys)
  dummies <- sprintf("factor(%s)", keys$fixed_effects)
  formula <- reformulate(c(keys$predictors, dummies), str2lang(keys$response))
  # CR2 has more than one form with weights. Ours is that of the rows times their root weights;
  # clubSandwich's own, by `inverse_var`, gives errors about 1% smaller on the weighted model here.
  x <- model.matrix(formula, data) * sqrt(data$weight)
  y <- model.response(model.frame(formula, data)) * sqrt(data$weight)
  fit <- lm(y ~ 0 + x)
  own <- 1 + seq_along(keys$predictors)
  covariance <- vcovCR(fit, data[[keys$cluster]], "CR2")
  tested <- coef_test(fit, covariance, "Satterthwaite", coefs = own)
  bounds <- conf_int(fit, covariance, coefs = own)
  terms <- list(estimate = tested$beta, se = tested$SE, p = tested$p_Satt, low = bounds$CI_L,
                high = bounds$CI_U)
  list(keys = keys, terms = lapply(terms, I), df = I(tested$df_Satt))
}

models <- c(absorbing, list(
  pooled = model(),
  few_treated = model(predictors = c("treated", "z"), where = "seen == 1"),
  uneven_clusters = model(cluster = "region", where = "seen == 1"),
  houses = model(NULL, "neighborhood", c("area", "renovated"), "price", "configs/data/houses.csv")
))
write_cases(lapply(models, case), "clubSandwich", "clubsandwich.json")
