# The data
rows.figures: Summary figures
rows.summary: Summary of the rows used
rows.levels: "The rows fall into {{ levels | length | counted('category', 'categories') }} of {{ label | uncapital }}: {{ levels | listed(8) }}{% if levels[8:] %} ({{ say('page.in_results') }}){% endif %}."
rows.correlations: Correlation and covariance
rows.pairs: Each predictor with {{ response | uncapital }}
rows.pairs_note: These take one pair at a time, and allow for neither trends nor other predictors.
rows.matrices_cut: The full matrices are in results.json.
rows.correlation_matrix: Correlation matrix
rows.covariance_matrix: Covariance matrix
rows.left_out_heading: Rows left out
rows.left_out: >-
  {{ count | counted('row') }} {{ reason }}{% if ids %} ({{ ids[:5] | listed(total=count) }}){% elif rows %} ({{ 'row' if count == 1 else 'rows' }} {{ rows[:5] | listed(total=count) }}){% endif %}.
  {%- if in_file and count > 5 %} They are all in left_out.csv.{% endif %}
rows.filled_heading: Values filled in
rows.filled: "Missing values were filled with estimates: {{ cells | listed }}."
rows.filled_in: "{{ count | whole }} in {{ label | uncapital }}"
rows.filled_effects: The declared model's effects per unit, with and without them
rows.notes_heading: How the data was read

# Checks
checks.introduction: A regression rests on assumptions. These checks put them to the model as declared{% if treated %}, before any remedy{% endif %}.
checks.glance: The checks at a glance
checks.those.pass: "✓ Passed:"
checks.those.skipped: "– Not checked:"
checks.titles: "{{ titles | join('; ') }}."
checks.accepted: "{{ status }}, accepted"
checks.root_cause: "{{ status }}: root cause"
checks.side_effect: "{{ status }}: side effect"
checks.stakes: Why it matters.
checks.done: What was done.
checks.tests: Test figures
checks.tests_of: "Tests: {{ title }}"
checks.break: In {{ date }}, which the config names, the declared model's link {{ "clearly changed" if changed else "did not clearly change" }} ({{ p | p_value }}).
checks.break_treated: After the remedies, no clear change remains there.
checks.break_untested: "A change in {{ date }} could not be tested. {{ why }}"
done.action: "{{ action }}."
done.fixed: This fixes the fault.
done.allowed_for: This allows for the fault, but does not remove it.
done.partly: Part of the fault remains.
done.effects_only: The model that predicts has no remedy for it.
done.in_vain: Nothing that was tried helped, so the fault remains.
done.nothing: No remedy was applied, so the fault remains.
done.by_the_way: The recommended model deals with it, with no remedy of its own.
done.side_effect: It needs no remedy of its own, being a side effect of {{ fault }}.
done.for_both: >-
  {% set most = most if actions[most + 1:] else most + 1 %}
  {{- actions[0] }}{% for action in actions[1:most] %}; {{ action[0] | lower }}{{ action[1:] }}{% endfor %}
  {%- if actions[most:] %}; and {{ actions[most:] | length }} more{% endif %}.
done.for_effects: "For the effects: {{ say('done.for_both', actions=actions, most=most) }}"
done.for_predictions: "For the predictions: {{ say('done.for_both', actions=actions, most=most) }}"

# Remedies and models
models.none_needed: The checks called for no remedy.
models.none_helped: No remedy that was tried helped enough.
models.none_applied: No remedy was applied.
models.as_declared: "The report uses the model as declared: {{ description }}."
models.description: "{{ description }}."
models.role.declared: "Declared:"
models.role.recommended: "For the predictions:"
models.role.effects: "For the effects:"
models.fault.declared: A fault of the declared model.
models.fault.recommended: A fault of the model that predicts.
models.for_fault: "For {{ fault }}:"
models.chart: "{{ title }}, after the remedies"
models.checks: The checks before and after the remedies
models.after: "{{ title }}, after."
models.tests_after: Test figures after the remedies
models.tests: Tests of the model that predicts
models.effects: Effects before and after
models.effects_table: Average change in {{ outcome }}, with likely ranges
models.tried: What else was tried
models.rejected: Remedies that lost
models.pin_heading: To keep this model
models.pin: The search runs afresh each time. These keys in the config pin what it chose this time.
models.compared: Models compared
models.rivals: Lower AIC and lower error are better
models.best: "{{ name }} (best)"
models.error: Error is the typical miss on a row left out of the fit (leave-one-out RMSE).
models.nested: F tests a model against the declared one, where one contains the other.
models.contributions: What each predictor adds
models.smaller: A model with only {{ terms | map('uncapital') | listed(12) }}{% if terms[12:] %} ({{ say('page.in_results') }}){% endif %} predicts about as well.
models.all_terms: All {{ count | whole }} terms
models.terms: Each term of the declared model, given all the others
models.twins: Predictors that nearly repeat each other
models.twins_kept: The recommended model keeps them all, since dropping one hands its effect to its twin.
models.alternatives: Other ways to handle them, with leave-one-out error
models.pairs: "{{ pairs | map('join', ' ') | join('; ') }}"
models.two_purposes: The effects come from a model that keeps the question as it was asked, which is how the average response moves. The predictions come from whichever model does best on unseen rows.
models.for_effects: Remedies for the effects
models.for_predictions: Remedies for the predictions
models.rests_on_faulty: "{{ caption }}. This rests on the declared model, in which the checks found {{ faults | listed }}, so where it differs from the answer, go by the answer"
models.rests_on_other: "{{ caption }}. This rests on the declared model; the reported effects have their own ranges and p-values"

# Unusual rows
stray.model: the model
stray.declared: the declared model
stray.recommended: the model that predicts
stray.them: "{{ 'it' if count == 1 else 'them' }}"
stray.found: "{{ 'One row stands' if count == 1 else 'These rows stand' }} out in {{ model }}{% if why %} ({{ why }}){% endif %}. Unusual need not mean wrong, but the source is worth a look."
stray.table: "{{ response }}{{ ' in that row' if count == 1 else ', the most influential row first' }}"
stray.cut: No more than {{ count }} are named; rows.csv has the figures of every row.
stray.without: The effects without {{ them }}
stray.effects: The change in {{ response | uncapital }}, with and without {{ them }}
stray.no_finding: These figures show only how much rests on {{ them }}. They are no finding.
stray.figures: Influence figures
stray.influence: The influence of each row
stray.set_aside: "{{ model | capital }} sets aside {{ rows | length | counted('row') }}{% if rows[0] %}: {{ rows | listed(200) }}{% if rows[200:] %} ({{ say('page.in_results') }}){% endif %}{% endif %}."
stray.after: After the remedies
stray.for_effects: the model of the effects
stray.the_report: the report

# Validation
unseen.exact: The formula gave every value, to within rounding.
unseen.better: The {{ measure }} was {{ miss }}, {{ gain }} less than the {{ naive }} from a naive guess ({{ guess }}).
unseen.no_better: The {{ measure }} was {{ miss }}, no better than the {{ naive }} from a naive guess ({{ guess }}).
unseen.worse: The {{ measure }} was {{ miss }}, worse than the {{ naive }} from a naive guess ({{ guess }}).
unseen.coverage: The likely ranges held {{ inside | whole }} of {{ rows | whole }} values ({{ share }}), against an aim of {{ aim | percent(4) }}.
unseen.by_size: "By size of prediction: {{ thirds | map('join', ' ') | join(', ') }}."
unseen.worst: "The worst miss was for {{ row }}: {{ predicted }} predicted, against {{ actual }} in fact."
unseen.row: row {{ id }}
unseen.table: Misses in {{ response | uncapital }} on unseen rows
unseen.naive: Naive guess
unseen.second: A second test
unseen.figures: Its figures
unseen.measure: '{{ "deviance per row" if deviance else "average miss" }}'
unseen.fell_back: Remedies that did no better on these rows were dropped from the predictions.
unseen.remedied: With the remedies that were dropped
unseen.horizons: By how far ahead
unseen.by_horizon: The recommended forecast, at each horizon

# Predictions
predicted.unsound: The checks undermine these predictions; do not act on them.
predicted.table: Predictions of {{ outcome }}
predicted.in_file: predictions.csv has them all
predicted.input: "{{ label }}: {{ value }}"
predicted.case: "{% if more or not inputs %}Case {{ position }}{% endif %}{% if more %}; {% endif %}{{ inputs | join('; ') }}{% if more %}; and {{ more }} more in predictions.csv{% endif %}"
predicted.shared: In every case, {{ inputs[:12] | join("; ") }}{% if inputs[12:] %}; and {{ inputs[12:] | length }} more in predictions.csv{% endif %}.
predicted.not_given: not given
predicted.noted: In all, {{ count | counted("prediction has", "predictions have") }} a note.
predicted.kind.mean: Each prediction is the average expected for such a case.
predicted.kind.median: "Each prediction is a median: the actual value is as likely to fall below it as above."
predicted.kind.chance: Each prediction is the share of such cases in which it is expected to happen.
predicted.range: A likely range is meant to hold {{ "the true chance " ~ confidence | percent(4) ~ " of the time" if chance else confidence | percent(4) ~ " of actual values" }}.
predicted.name: "{{ values | join(', ') or 'Case ' ~ case }}"
predicted.all_noted: "For every case shown: {{ note }}"
predicted.made_of: The forecast for {{ when }} starts from the recent level of {{ level }}{% if parts %}, with {{ parts | listed }}{% endif %}.
predicted.part.trend: "{{ size }} for the trend"
predicted.part.season: "{{ size }} for the season"
predicted.part.predictors: "{{ size }} for the predictors"
predicted.predictors_idle: Earlier forecasts were no better with the predictors than without them.
predicted.parts: What each forecast is made of
predicted.blend: The forecast is a blend of {{ shares | listed }}.
predicted.member.regression: the regression ({{ share | percent }})
predicted.member.smoothing: a level and season that adapt ({{ share | percent }})
predicted.member.without_predictors: the series' own past alone ({{ share | percent }})
predicted.member.arima: ARIMA errors ({{ share | percent }})
predicted.member.last_cycle: a repeat of the last seasonal cycle ({{ share | percent }})
