# A yes-or-no. A response of two words gets a logistic model, and a report in chances.
title: Who survived the Titanic

dataset: data/titanic.csv
response: survived
predictors: [sex, age, class]
focus: sex

columns:
  survived: {label: Survival}
  sex: {label: Sex, reference: female}
  age: {label: Age, unit: years}
  class: {label: Class, reference: 1st}
