# Anscombe's quartet: four sets with the same fitted line, and different things wrong with it.
title: Anscombe's quartet
description: Four small data sets share one line and one R². Only the first deserves them.
dataset: data/anscombe.csv
response: y
predictors: [x]

# One report per set, and an overview that compares them.
by: set
