# Rows with names and no time, categories with a chosen reference, and blank cells.
title: House prices in Ames, Iowa
description: Sales from 2006 to 2010.

dataset: data/houses.csv
response: price
predictors: [area, bedrooms, year_built, lot_frontage, renovated]
id: sale
missing: drop # or `impute`, to keep the 490 sales that have no lot frontage

columns:
  price: {label: Price, unit: $, min: 0}
  area: {label: Living area, unit: sq ft}
  bedrooms: {label: Bedrooms}
  year_built: {label: Year built}
  lot_frontage: {label: Lot frontage, unit: ft}
  renovated: {label: Renovated, reference: "no"}

predict:
  - {area: 1500, bedrooms: 3, year_built: 1975, lot_frontage: 70, renovated: "no"}
  - {area: 2400, bedrooms: 4, year_built: 2005, lot_frontage: 85, renovated: "yes"}
