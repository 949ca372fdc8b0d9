# Columns that the file lacks, worked out from those that it has.
title: Price per square foot in Ames, Iowa

dataset: data/houses.csv
compute:
  price_per_foot: price / area
  age: 2010 - year_built
  room_per_bedroom: area / bedrooms # blank, and counted, for homes with no bedroom
response: price_per_foot
predictors: [age, room_per_bedroom]
id: sale

columns:
  price_per_foot: {label: Price per square foot, unit: $}
  age: {label: Age in 2010, unit: years}
  room_per_bedroom: {label: Living area per bedroom, unit: sq ft}

predict:
  - {year_built: 1975, area: 1500, bedrooms: 3}
