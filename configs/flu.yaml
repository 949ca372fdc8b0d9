# A series in time, with a forecast. The straight line fails, and the report says what to use.
title: Flu cases and temperature
description: Positive influenza tests at US clinical laboratories, against the month's mean temperature.

dataset: data/flu.csv
response: flu_cases
predictors: [temperature]
time: month

columns:
  flu_cases: {label: Flu cases, min: 0}
  temperature: {label: Temperature, unit: °F}
  month: {label: Month}

predict:
  - {month: 2019-10, temperature: 55}
  - {month: 2019-11, temperature: 42}
  - {month: 2019-12, temperature: 35}
  - {month: 2020-01, temperature: 30}
