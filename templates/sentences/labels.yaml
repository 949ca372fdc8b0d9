# Terms and models, in a reader's words. The filter `uncapital` fits one into a sentence.
label.intercept: Intercept
label.of_log: log of {{ parts[0] | uncapital }}
label.of_log1p: log of (1 + {{ parts[0] | uncapital }})
label.of_sqrt: square root of {{ parts[0] | uncapital }}
label.of_power: "{% if number == 0.25 %}fourth root of {{ parts[0] | uncapital }}{% else %}{{ parts[0] }} to the power {{ number | number }}{% endif %}"
label.of_center: "{{ parts[0] }} less its mean"
label.of_diff: change in {{ parts[0] | uncapital }}
label.of_pct_change: per cent change in {{ parts[0] | uncapital }}
label.of_poly: a curve in {{ parts[0] | uncapital }}
label.of_spline: a smooth curve in {{ parts[0] | uncapital }}
label.of_lag: "{{ parts[0] }} {{ number | int | counted(period) }} earlier"
label.of_carry: the fading past of {{ parts[0] | uncapital }}
label.of_product: "{{ parts[0] }} × {{ parts[1:] | map('uncapital') | join(' × ') }}"
label.of_after: from {{ date }} on
label.of_trend: Time
label.of_season: Season
label.of_fitted: the model's own value
label.of_recent: the size of recent errors
label.level: "{{ name }}: {{ level }}"
label.piece_of_poly: "{{ name }} {{ {2: 'squared', 3: 'cubed'}.get(place, 'to the power ' ~ place) }}"
label.piece_of_spline: "{{ name }}, curve term {{ place }}"
label.model: "{{ response }} on {{ terms | map('uncapital') | listed }}{% if extras %}, with {{ extras | listed(12) }}{% endif %}"
label.with_no_intercept: no intercept
label.with_weights: weights
label.with_differences: changes from one {{ period }} to the next
label.with_autoregression: errors that carry over in time
label.with_variance: a model of the spread
label.with_robust_fit: a robust fit
label.with_exclude: "{{ count | counted('row') }} set aside"
label.with_since: only the rows from {{ date }} on
label.with_binomial: a logistic model of the chance
label.with_poisson: a Poisson model, whose effects multiply
label.with_negative_binomial: a negative binomial model of the counts
label.with_exposure: rates per {{ per | uncapital }}
label.with_fixed_effects: a level for each {{ absorbed | map('uncapital') | listed(joint="and each") }}
label.with_adaptive: a level and season that adapt
label.with_cluster: clustered standard errors
label.with_robust: robust standard errors
label.with_hac: standard errors that allow for memory
label.with_empirical: intervals shaped like the real errors
label.equation: >-
  {{ response }} ={% for name, estimate, is_level in terms %}
  {% if loop.first %}{{ estimate | number(5) }}{% else %}{{ '−' if estimate < 0 else '+' }} {{ estimate | abs | number(5) }}{% endif
  %}{% if is_level %} × [{{ name }}]{% elif name %} × {{ name }}{% endif %}{% endfor %}
label.link: "{{ 'log-odds' if link == 'logit' else 'log' }} of {{ name | uncapital }}{% if per %} per {{ per | uncapital }}{% endif %}"
label.all_terms: Model
label.residual: Residual
label.total: Total
label.declared: Declared
label.plain: "{{ label | uncapital }}"
label.rate: "{{ label | uncapital }} per {{ per | uncapital }}"
label.chance: >-
  the chance {% if event and event.casefold() not in ("yes", "true", "y") %}that {{ label | uncapital }} is “{{ event }}”
  {%- elif label == name %}of “{{ label }}”{% else %}of {{ label | uncapital }}{% endif %}
