# Makes families.json. From the project's root: Rscript tests/reference/families.R
suppressPackageStartupMessages({
  library(MASS); library(marginaleffects); library(sandwich); library(fixest)
})

strict <- glm.control(epsilon = 1e-12, maxit = 100)
outcome <- function(name) read.csv(sprintf("tests/benchmarks/outcomes/%s.csv", name), stringsAsFactors = TRUE)
example <- function(name) read.csv(sprintf("configs/data/%s.csv", name), stringsAsFactors = TRUE)

# R's "sexmale" is the pipeline's "sex[male]".
renamed <- function(terms, table) {
  for (name in names(Filter(is.factor, table))) {
    at <- match(terms, paste0(name, levels(table[[name]])))
    terms[!is.na(at)] <- sprintf("%s[%s]", name, levels(table[[name]])[at[!is.na(at)]])
  }
  sub("(Intercept)", "(intercept)", terms, fixed = TRUE)
}
figures <- function(names, estimate, se) {
  setNames(Map(function(e, s) list(estimate = e, se = s), unname(estimate), unname(se)), names)
}
described <- function(fit, table, covariance = vcov(fit), with_effects = TRUE) {
  found <- list(
    terms = figures(renamed(names(coef(fit)), table), coef(fit), sqrt(diag(covariance))),
    deviance = deviance(fit)
  )
  if (with_effects) {
    slopes <- avg_slopes(fit, vcov = covariance, numderiv = "richardson")
    slopes <- slopes[slopes$term %in% labels(terms(fit)), ]  # an offset is no predictor
    level <- sprintf("%s[%s]", slopes$term, sub(" - .*", "", slopes$contrast))
    names <- ifelse(slopes$term %in% names(Filter(is.factor, table)), level, slopes$term)
    found$effects <- figures(names, slopes$estimate, slopes$std.error)
  }
  found
}
with_aic <- function(fit, table) c(described(fit, table), aic = AIC(fit))
clustered <- function(fit, groups) vcovCL(fit, groups, type = "HC1")

titanic <- outcome("titanic")
survival <- glm(survived ~ sex + age + passengerClass, binomial, titanic, control = strict)
asked <- data.frame(sex = c("female", "male"), age = c(30, 60), passengerClass = c("1st", "3rd"))
link <- predict(survival, asked, se.fit = TRUE)
chances <- plogis(link$fit + outer(link$se.fit, c(0, -1, 1) * qnorm(0.975)))

claims <- transform(example("claims"), district = factor(district))
claims <- transform(claims, engine = relevel(engine, "<1l"), age = relevel(age, "<25"))
rates <- glm(claims ~ district + engine + age + offset(log(holders)), poisson, claims, control = strict)

absences <- outcome("absences")
days <- glm.nb(Days ~ Eth + Sex + Age + Lrn, absences, control = strict)
days_poisson <- glm(Days ~ Eth + Sex + Age + Lrn, poisson, absences, control = strict)

bacteria$y <- factor(bacteria$y, c("n", "y"))
infection <- glm(y ~ trt + week, binomial, bacteria, control = strict)
trips <- outcome("trips")
boating <- glm(trips ~ ski + quality, poisson, trips, control = strict)
boating_nb <- glm.nb(trips ~ ski + quality, trips, control = strict)
periods <- glm(cbind(Menarche, Total - Menarche) ~ Age, binomial, menarche, control = strict)

Ships <- subset(ships, service > 0)
damage <- fepois(incidents ~ period + year | type, Ships, offset = ~ log(service), glm.tol = 1e-12)
firms <- outcome("interlocks")
ties <- glm.nb(interlocks ~ nation + offset(log(assets)), firms, control = strict)
by_class <- feglm(survived ~ sex + age | passengerClass, titanic, binomial, glm.tol = 1e-12)
by_income <- fepois(trips ~ ski + quality | income, trips, glm.tol = 1e-12, fixef.rm = "none")
laws <- example("carry_laws")
crime <- fepois(violent ~ law | state + year, laws, glm.tol = 1e-12)
amounts <- glm(violent ~ law + year, quasipoisson, laws, control = strict)
unadjusted <- ssc(K.adj = FALSE)

jsonlite::write_json(list(
  titanic = c(with_aic(survival, titanic), list(predicted = unname(chances))),
  titanic_robust = described(survival, titanic, vcovHC(survival, "HC3"), FALSE),
  claims = with_aic(rates, claims),
  absences = c(with_aic(days, absences), theta = days$theta),
  absences_robust = described(days_poisson, absences, vcovHC(days_poisson, "HC3"), FALSE),
  menarche = with_aic(periods, menarche),
  interlocks = c(described(ties, firms, with_effects = FALSE), theta = ties$theta),
  amounts = described(amounts, laws),
  bacteria_clustered = described(infection, bacteria, clustered(infection, bacteria$ID), FALSE),
  trips_clustered = described(boating, trips, clustered(boating, trips$income), FALSE),
  trips_nb_clustered = described(boating_nb, trips, clustered(boating_nb, trips$income), FALSE),
  ships_absorbed = described(damage, Ships, vcov(damage, "iid", ssc = unadjusted), FALSE),
  titanic_absorbed = described(by_class, titanic, vcov(by_class, "iid", ssc = unadjusted), FALSE),
  trips_absorbed = described(by_income, trips, vcov(by_income, ~income), FALSE),
  crime_absorbed = described(crime, laws, vcov(crime, ~state), FALSE)
), "tests/reference/families.json", auto_unbox = TRUE, digits = 10, pretty = TRUE)
