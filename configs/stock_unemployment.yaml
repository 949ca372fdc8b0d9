# A row filter, and a date at which to test whether the link changed.
title: Chevron, the market and unemployment

dataset: data/chevron.csv
response: chevron
predictors: [sp500, unemployment]
time: month

where:
  - month >= 2009-07 # after the recession
breaks: [2014-07] # the oil price began to fall

columns:
  chevron: {label: Chevron's share price, unit: $}
  sp500: {label: S&P 500, unit: points}
  unemployment: {label: Unemployment, unit: "%"}
  month: {label: Month}
