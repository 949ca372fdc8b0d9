# An experiment. `focus` names what was assigned at random; the other predictors are controls.
title: Job training and later earnings
description: Men picked at random for the National Supported Work programme, against those who were not.

dataset: data/training.csv
response: earnings_1978
predictors: [training, age, schooling, earnings_1975]
focus: training

columns:
  earnings_1978: {label: Earnings in 1978, unit: $, min: 0}
  training: {label: Job training, reference: "no"}
  age: {label: Age, unit: years}
  schooling: {label: Schooling, unit: years}
  earnings_1975: {label: Earnings in 1975, unit: $}
