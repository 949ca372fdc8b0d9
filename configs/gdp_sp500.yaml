# Two series that both climb. With no `time` key, the only date column orders the rows.
title: The S&P 500 and US GDP

dataset: data/gdp_sp500.csv
response: sp500
predictors: [gdp]

columns:
  sp500: {label: S&P 500, unit: points}
  gdp: {label: GDP, unit: $ billion}
  quarter: {label: Quarter}
