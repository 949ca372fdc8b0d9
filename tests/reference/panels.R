# The models that fixest.R and clubsandwich.R share, each with the config keys that declare it.
# They are fitted to panel.csv, which this makes, and to an example's table.
set.seed(1)
panel <- expand.grid(year = 2001:2008, firm = 1:24)
panel$region <- cut(panel$firm, c(0, 2, 4, 7, 10, 16, 24), labels = paste0("r", 1:6))
panel$x <- round(rnorm(24)[panel$firm] + panel$year / 5 - 400 + rt(192, 5), 3)
panel$z <- round(rnorm(192), 3)
panel$treated <- as.integer(panel$firm %in% c(3, 9, 20))
panel$size <- round(runif(192, 1, 9), 1)
panel$y <- round(with(panel, 2 * rnorm(24)[firm] + rnorm(8)[year - 2000] + x / 2 - z +
                        rnorm(24)[firm] * x / 3 + rnorm(192)), 3)
# Later firms have more rows, and the first has just one.
panel$seen <- as.integer(ifelse(panel$firm == 1, panel$year == 2003,
                                runif(192) < 0.45 + panel$firm / 48))
write.csv(panel, "tests/reference/panel.csv", row.names = FALSE, quote = FALSE)

model <- function(fixed_effects = NULL, cluster = "firm", predictors = c("x", "z"),
                  response = "y", dataset = "tests/reference/panel.csv", ...) {
  keys <- list(dataset = dataset, response = response, predictors = I(predictors),
               fixed_effects = if (length(fixed_effects)) I(fixed_effects), cluster = cluster, ...)
  Filter(Negate(is.null), keys)
}
rows_of <- function(keys) {
  data <- read.csv(keys$dataset)
  data$weight <- if (is.null(keys$weights)) 1 else data[[keys$weights]]
  if (is.null(keys$where)) data else data[eval(str2lang(keys$where), data), ]
}
absorbing <- list(
  one_way = model("firm"),
  two_way = model(c("firm", "year")),
  one_way_unbalanced = model("firm", where = "seen == 1"),
  two_way_unbalanced = model(c("firm", "year"), where = "seen == 1"),
  periods_only = model("year", predictors = c("x", "treated")),
  wider_clusters = model(c("firm", "year"), "region", where = "seen == 1"),
  weighted = model(c("firm", "year"), where = "seen == 1", weights = "size"),
  carry_laws = model(c("state", "year"), "state", "law", "log(violent)",
                     "configs/data/carry_laws.csv")
)
write_cases <- function(cases, package, file) {
  made_with <- paste(R.version.string, "and", package, packageVersion(package))
  jsonlite::write_json(list(made_with = made_with, cases = cases),
                       file.path("tests/reference", file), auto_unbox = TRUE, digits = I(12),
                       pretty = TRUE)
}
