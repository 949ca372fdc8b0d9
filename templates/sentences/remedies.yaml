# What each remedy does, and how it fared.
action.scale: Model the {{ name | uncapital }}
action.curve: "{{ 'Add' if keep else 'Use' }} {{ 'the ' if kind == 'log' }}{{ form }}"
action.interaction: Let the effect of {{ names[0] | uncapital }} depend on {{ names[1] | uncapital }}
action.intercept: Add an intercept, since the line does not pass through zero
action.variance_model: Let the spread of the errors follow {{ name | uncapital }}
action.robust_errors: Use standard errors that allow for an uneven spread (HC3)
action.season: Allow for the season
action.autoregression: Carry over part of the error from {{ lag | counted(period) }} before
action.hac_errors: Use standard errors that allow for memory (Newey and West)
action.trend: Allow for a steady trend
action.differences: Compare changes from one {{ period }} to the next, not levels
action.exclude_rows: Set aside {{ count | counted("stray row") }}{% if ids %} ({{ "no. " if ids[0].isdigit() }}{{ ids | listed }}){% endif %}
action.robust_fit: Use a robust fit, which gives stray rows little or no weight
action.center: Measure the predictors in each product from their means
action.shift: Let the level{% if names %} and the effect of {{ names | map('uncapital') | listed }}{% endif %} change from {{ date }}
action.later_period: Fit only the rows from {{ date }} on
action.empirical_intervals: Shape the prediction intervals like the real errors
action.logistic: Model the chance, by logistic regression
action.poisson: Model the response as a count or rate, whose effects multiply (Poisson)
action.negative_binomial: Let the counts vary more than chance alone would make them (negative binomial)
action.fixed_effects: Give each {{ name | uncapital }} a level of its own
action.lags: Count the earlier values of {{ name | uncapital }} too
action.late_start: Let the effect of {{ name | uncapital }} change from {{ date }}
action.growing: Let the effect of {{ name | uncapital }} grow or fade with time
action.cluster: Let the rows of each {{ name | uncapital }} share their errors
action.adaptive: Combine the forecast with a level and a season that adapt

outcome.for_effects: This keeps the effects from being biased, or their ranges from being too narrow.
outcome.adaptive: A fixed trend and season go stale, so models that follow the latest periods share in the forecast.
outcome.lost: On unseen rows it predicted no better than the model without it.
outcome.fixed: The check then no longer fails.
outcome.partly: It fits clearly better, but some of the fault remains.
outcome.allowed_for: The errors stay as they are, but the ranges take account of them.
outcome.estimated_spread: The model of the spread is itself only an estimate.
outcome.few_rows: A remedy suits the rows that it was chosen on better than new ones, so this also widens the ranges a little.
outcome.too_little: It gains too little to be worth the added complexity.
outcome.beaten: Alone it narrows the errors by about {{ share | percent }}, but what was chosen does better.
