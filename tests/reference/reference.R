# Makes reference.json. From the project's root: Rscript tests/reference/reference.R
# Debian: r-cran-{lmtest,car,sandwich,nortest,strucchange,tseries,urca,fbasics,jsonlite}
suppressPackageStartupMessages({
  library(lmtest); library(car); library(sandwich); library(nortest)
  library(strucchange); library(tseries); library(urca)
})

result <- function(statistic, p = NULL) {
  c(list(statistic = unname(statistic)), if (!is.null(p)) list(p = unname(p)))
}
from_test <- function(test) result(test$statistic, test$p.value)
f_test <- function(small, large) with(anova(small, large), result(F[2], `Pr(>F)`[2]))
n_r_squared <- function(auxiliary) {
  statistic <- nobs(auxiliary) * summary(auxiliary)$r.squared
  result(statistic, pchisq(statistic, auxiliary$rank - 1, lower.tail = FALSE))
}
coefficient_table <- function(fit, covariance = vcov(fit), df = df.residual(fit)) {
  tested <- coeftest(fit, covariance, df = df)
  bounds <- coefci(fit, vcov. = covariance, df = df)
  list(estimate = unname(tested[, 1]), se = unname(tested[, 2]), p = unname(tested[, 4]),
       low = unname(bounds[, 1]), high = unname(bounds[, 2]))
}
goodness <- function(fit) {
  s <- summary(fit)
  f <- unname(s$fstatistic)
  list(n = nobs(fit), r2 = s$r.squared, adj_r2 = s$adj.r.squared, f = f[1],
       f_p = pf(f[1], f[2], f[3], lower.tail = FALSE), f_critical = qf(0.95, f[2], f[3]),
       mse = s$sigma^2, rmse = s$sigma, aic = AIC(fit), bic = BIC(fit))
}

tests_of <- function(fit, data, predictors) {
  e <- residuals(fit)
  x <- model.matrix(fit)[, -1, drop = FALSE]
  wider <- function(extra) lm(update(formula(fit), paste(". ~ . +", extra)), data)
  first <- predictors[1]
  farthest <- outlierTest(fit, cutoff = Inf, n.max = 1)
  omnibus <- if (length(e) >= 20) fBasics::dagoTest(e)@test
  found <- list(
    reset = from_test(resettest(fit)),
    breusch_pagan = from_test(bptest(fit)),
    white = n_r_squared(lm(e^2 ~ polym(scale(x), degree = 2, raw = TRUE))),
    shapiro_wilk = from_test(shapiro.test(e)),
    anderson_darling = from_test(ad.test(e)),
    jarque_bera = from_test(jarque.bera.test(e)),
    bonferroni = result(farthest$rstudent, min(1, farthest$bonf.p, na.rm = TRUE)),
    leverage = result(max(hatvalues(fit))),
    cooks_distance = result(max(cooks.distance(fit)))
  )
  # Where equal fitted values straddle a cut, raintest depends on the order of the rows.
  by_fit <- order(round(fitted(fit), 6))
  steps <- diff(round(fitted(fit), 6)[by_fit])
  if (all(steps[c(ceiling(0.25 * length(steps)), floor(0.75 * length(steps)) + 1)] > 0)) {
    found$rainbow <- from_test(raintest(formula(fit), data = data[by_fit, ]))
  }
  if (!is.null(omnibus)) found$dagostino <- result(omnibus$statistic[1], omnibus$p.value[1])
  found[[sprintf("curvature[%s]", first)]] <- f_test(fit, wider(sprintf("I(%s^2)", first)))
  data$cell <- factor(do.call(paste, data[predictors]))
  if (nlevels(data$cell) < length(e)) {
    found$lack_of_fit <- f_test(fit, lm(update(formula(fit), . ~ cell), data))
  }
  if (length(predictors) > 1) {
    inflation <- as.matrix(vif(fit))[, 1]
    for (name in predictors) found[[sprintf("vif[%s]", name)]] <- result(inflation[[name]])
    found$condition_number <- result(kappa(scale(x), exact = TRUE))
  }
  if (length(predictors) == 2) {
    pair <- paste(predictors, collapse = ":")
    found[[sprintf("interaction[%s]", pair)]] <- f_test(fit, wider(pair))
  }
  for (name in Filter(function(name) is.character(data[[name]]), predictors)) {
    found[[sprintf("by_category[%s]", name)]] <- n_r_squared(lm(e^2 ~ data[[name]]))
  }
  found
}

tests_in_time <- function(fit, data, lags, before_break) {
  e <- residuals(fit)
  y <- fit$model[[1]]
  n <- length(e)
  model <- formula(fit)
  no_constant <- ur.df(e, type = "none", lags = trunc((n - 1)^(1 / 3)))
  suppressWarnings(list(
    durbin_watson = from_test(dwtest(fit)),
    breusch_godfrey = from_test(bgtest(fit)),
    ljung_box = from_test(Box.test(e, lags, "Ljung-Box")),
    arch = n_r_squared(lm(I(e[-1]^2) ~ I(e[-n]^2))),
    adf = from_test(adf.test(y)),
    kpss = from_test(kpss.test(y)),
    engle_granger = result(no_constant@teststat[1]),
    sup_f = from_test(sctest(Fstats(model, data = data))),
    cusum = from_test(sctest(efp(model, data = data, type = "OLS-CUSUM"))),
    chow = from_test(sctest(model, data = data, type = "Chow", point = before_break))
  ))
}

read <- function(file) read.csv(file.path("configs/data", file))

case <- function(file, response, predictors, time = NULL, lags = NULL, break_at = NULL,
                 where = NULL, keep = function(data) data) {
  data <- na.omit(keep(read(file))[c(response, predictors, time)])
  fit <- lm(reformulate(predictors, response), data)
  tests <- tests_of(fit, data, predictors)
  if (!is.null(time)) {
    tests <- c(tests, tests_in_time(fit, data, lags, sum(data[[time]] < break_at)))
  }
  numbers <- Filter(is.numeric, data[c(response, predictors)])
  keys <- list(dataset = file, response = response, predictors = I(predictors), time = time,
               breaks = break_at, where = where)
  list(
    keys = Filter(Negate(is.null), keys), terms = coefficient_table(fit), fit = goodness(fit),
    tests = tests, sums_of_squares = anova(fit)$`Sum Sq`,
    drop_one_f = I(drop1(fit, test = "F")$`F value`[-1]),
    covariance = unname(cov(numbers)), pearson = unname(cor(numbers)),
    correlation_p = cor.test(numbers[[1]], numbers[[2]])$p.value,
    standardised = unname(coef(fit)[2] * sd(numbers[[2]]) / sd(numbers[[1]])),
    most_influential_dfbetas = max(abs(dfbetas(fit)[which.max(cooks.distance(fit)), ]))
  )
}

houses <- read("houses.csv")
chevron <- read("chevron.csv")
plain <- lm(price ~ area + renovated, houses)
weighted <- lm(price ~ area + renovated, houses, weights = bathrooms + 0, subset = bathrooms > 0)
monthly <- lm(chevron ~ sp500 + unemployment, chevron)
rho <- acf(residuals(monthly), 1, plot = FALSE)$acf[2]
andrews_lag <- floor(1.1447 * (4 * rho^2 / (1 - rho^2)^2 * nobs(monthly))^(1 / 3))
past <- function(x, lag = 1) c(rep(NA, lag), head(x, -lag))
of_houses <- list(dataset = "houses.csv", response = "price", predictors = c("area", "renovated"))
of_chevron <- list(dataset = "chevron.csv", response = "chevron",
                   predictors = c("sp500", "unemployment"))
variant <- function(base, keys, fit, ...) {
  list(keys = modifyList(base, keys), terms = coefficient_table(fit, ...),
       r2 = summary(fit)$r.squared, cooks_distance = max(cooks.distance(fit)))
}

reference <- list(
  made_with = R.version.string,
  cases = list(
    flu = case("flu.csv", "flu_cases", "temperature", "month", 12, "2017-10"),
    chevron = case("chevron.csv", "chevron", c("interest_rate", "oil_wti", "oil_brent", "sp500"),
                   "month", 12, "2014-07"),
    unemployment = case("chevron.csv", "chevron", c("sp500", "unemployment"), "month", 12,
                        "2012-01"),
    airline = case("airline.csv", "airline_return", "sector_return", "date", 10, "2007-11-15"),
    houses = case("houses.csv", "price", c("area", "bedrooms", "year_built", "lot_frontage")),
    renovated = case("houses.csv", "price", c("bedrooms", "renovated")),
    pools = case("houses.csv", "price", c("bathrooms", "pool")),
    bathrooms = case("houses.csv", "area", c("bathrooms", "renovated")),
    anscombe = case("anscombe.csv", "y", "x", where = "set == I",
                    keep = function(data) data[data$set == "I", ])
  ),
  neighborhood_gvif = vif(lm(price ~ area + neighborhood + year_built, houses))[, 1],
  variants = list(
    robust = variant(of_houses, list(errors = "robust"), plain, vcovHC(plain, "HC3")),
    cluster = variant(of_houses, list(cluster = "neighborhood"), plain,
                      vcovCL(plain, ~neighborhood), df = 27),
    weights = variant(of_houses, list(weights = "bathrooms"), weighted),
    weights_robust = variant(of_houses, list(weights = "bathrooms", errors = "robust"), weighted,
                             vcovHC(weighted, "HC3")),
    hac = variant(of_chevron, list(errors = "hac"), monthly,
                  NeweyWest(monthly, lag = andrews_lag, prewhite = FALSE, adjust = TRUE)),
    no_intercept = variant(of_houses, list(intercept = FALSE),
                           lm(price ~ 0 + area + renovated, houses)),
    transforms = variant(
      of_houses,
      list(response = "log(price)",
           predictors = c("poly(area, 2)", "log1p(bedrooms)", "sqrt(bathrooms)")),
      lm(log(price) ~ area + I(area^2) + log1p(bedrooms) + sqrt(bathrooms), houses)),
    product = variant(of_houses, list(predictors = c("log(area)", "pool", "log(area):pool")),
                      lm(price ~ log(area) * pool, houses)),
    slope_per_level = variant(of_houses, list(predictors = I("area:renovated")),
                              lm(price ~ area:renovated, houses)),
    in_time = variant(
      of_chevron,
      list(response = "pct_change(chevron)",
           predictors = c("diff(log(sp500))", "lag(unemployment, 2)", "trend", "season")),
      lm(I(100 * (chevron / past(chevron) - 1)) ~ I(log(sp500) - past(log(sp500))) +
           past(unemployment, 2) + seq_along(month) + substr(month, 6, 7), chevron)),
    differences = variant(of_chevron, list(differences = TRUE),
                          lm(diff(chevron) ~ diff(sp500) + diff(unemployment), chevron))
  ),
  autoregression = local({
    flu <- read("flu.csv")
    fit <- arima(log(flu$flu_cases), c(1, 0, 0), xreg = flu$temperature)
    ahead <- predict(fit, 3, newxreg = c(55, 42, 35))
    list(slope = unname(coef(fit)[3]), forecast = as.numeric(ahead$pred),
         se = as.numeric(ahead$se))
  }),
  bisquare = unname(coef(MASS::rlm(airline_return ~ sector_return, read("airline.csv"),
                                   psi = MASS::psi.bisquare)))
)
jsonlite::write_json(reference, "tests/reference/reference.json", auto_unbox = TRUE, digits = I(12),
                     pretty = TRUE)
