# A share's beta against its sector, and "what if" predictions that name no date.
title: Southwest Airlines and the transport sector

dataset: data/airline.csv
response: airline_return
predictors: [sector_return]
time: date

columns:
  airline_return: {label: Southwest's daily return, unit: "%"}
  sector_return: {label: Sector return, unit: "%"}
  date: {label: Date}

predict:
  - {sector_return: 0}
  - {sector_return: 2}
