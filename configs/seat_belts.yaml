# A step in time: `law` is 0 until January 1983, and 1 from then on.
title: The seat belt law and road casualties
description: Car drivers killed or seriously injured in Great Britain.

dataset: data/seat_belts.csv
response: drivers
predictors: [law, distance, petrol_price]
focus: law
time: month

columns:
  drivers: {label: Casualties}
  law: {label: The seat belt law}
  distance: {label: Distance driven}
  petrol_price: {label: Petrol price}
  month: {label: Month}
