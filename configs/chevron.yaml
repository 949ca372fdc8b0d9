# Several predictors, two of which nearly repeat each other, and named models to compare.
title: Chevron's share price, oil and interest rates

dataset: data/chevron.csv
response: chevron
predictors: [interest_rate, oil_wti, oil_brent, sp500]
time: month

models:
  One oil price:
    predictors: [interest_rate, oil_wti, sp500]
  In logs:
    response: log(chevron)
    predictors: [interest_rate, log(oil_wti), log(sp500)]

columns:
  chevron: {label: Chevron's share price, unit: $}
  interest_rate: {label: 10-year yield, unit: "%"}
  oil_wti: {label: WTI oil price, unit: $}
  oil_brent: {label: Brent oil price, unit: $}
  sp500: {label: S&P 500, unit: points}
  month: {label: Month}
