# A policy panel. Each state is compared with itself, against the other states in the same year.
title: Right-to-carry laws and violent crime
description: The 50 US states and the District of Columbia.

dataset: data/carry_laws.csv
response: log(violent)
predictors: [law]
time: year
fixed_effects: [state, year]
cluster: state

columns:
  violent: {label: Violent crime, unit: per 100k people}
  law: {label: The carry law, reference: "no"}
  state: {label: State}
  year: {label: Year}
