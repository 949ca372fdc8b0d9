# Counts out of unequal numbers at risk. `exposure` makes the model one of rates.
title: Car insurance claims
description: One insurer's policyholders in the third quarter of 1973.

dataset: data/claims.csv
response: claims
exposure: holders
predictors: [district, engine, age]

columns:
  claims: {label: Claims}
  holders: {label: Policyholder}
  district: {label: District, type: category, reference: "1"}
  engine: {label: Engine size, reference: <1l}
  age: {label: Driver's age, reference: <25}
