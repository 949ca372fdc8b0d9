# A forecast. With no predictors, it rests on the trend and the season.
title: International airline passengers

dataset: data/passengers.csv
response: passengers
time: month
forecast: 12

columns:
  passengers: {label: Passengers, unit: thousand}
  month: {label: Month}
