# The titles, captions, axes and legends of the analysis's pictures.
chart.residuals.title: Errors against the model's value
chart.residuals.caption: "Good: an even band around zero, with a local average that stays flat."
chart.partial_residuals.title: The link with {{ predictor | uncapital }}, other things equal
chart.partial_residuals.caption: "The predictor that bends most. Good: the local average follows the straight line."
chart.spread.title: Size of the errors against the model's value
chart.spread.caption: "Good: a local average that stays level. A slope or a funnel means an uneven spread."
chart.errors_in_time.title: Errors over time
chart.errors_in_time.caption: "Good: quick, patternless jumps around zero. Long runs or waves mean memory."
chart.autocorrelation.title: How much each error resembles earlier ones
chart.autocorrelation.caption: "Good: nearly every bar stays between the two lines."
chart.quantiles.title: The errors against a bell curve
chart.quantiles.caption: "Good: the points stay inside the band. Ends that curl away mean too many large misses."
chart.histogram.title: How often each size of error occurs
chart.histogram.caption: "Good: the bars follow the bell curve."
chart.influence.title: Which rows pull on the fit
chart.influence.caption: "Good: no row is both far to the right and far from zero."
chart.inflation.title: How much each predictor overlaps with the rest
chart.inflation.caption: "Good: short bars. 1 means no overlap; past {{ limit | number }}, effects cannot be told apart."
chart.correlations.title: Correlations between the predictors
chart.correlations.caption: "Good: values far from 1 and −1, off the diagonal."
chart.series.title: The series side by side
chart.series.caption: "Good: each keeps crossing its average. Two that only climb or fall will look linked whether or not they are."
chart.rolling.title: The slope of {{ term | uncapital }} over time
chart.rolling.caption: "Each estimate uses the {{ rows | counted('row') }} up to its date. Good: the overall slope stays inside the band."
chart.group_means.title: The mean error of each {{ group | uncapital }}
chart.group_means.caption: "Good: no slope. A slope means that the groups differ in more than this predictor."
chart.rootogram.title: How often each count occurs
chart.rootogram.caption: "Good: the bars follow the model's line. A tall first bar means too many zeros."
chart.calibration.title: Chances given against shares seen
chart.calibration.caption: "Each mark is a tenth of the rows. Good: its whisker crosses the line."
chart.link.title: "{{ response | capital }} against {{ predictor | uncapital }}"
chart.link.caption: >-
  {{ "Each dot is the share in a band of rows." if banded else "Each dot is a row, as it is." }}
  {%- if others %} The declared model is drawn with the other predictors held equal.{% endif %}
  {%- if cut %} Only the {{ cut }} commonest values are shown.{% endif %}
chart.over_time.title: "{{ response | capital }} over time"
chart.over_time.caption: >-
  Good: the model follows the actual values closely.{% if memory %} A model with memory also uses the periods just before each one.{% endif
  %}{% if means %} Each point is the mean of the rows at that time.{% endif %}
chart.validation.title: Predictions for rows that the model had not seen
chart.validation.caption: "Good: the dots hug the line, and few fall outside their range."
chart.forecast.title: "{{ response | capital }}: the recent past and the forecast"
chart.forecast.caption: The range around the forecast should hold {{ share | percent(3) }} of outcomes.
chart.effect.title: "{{ response | capital }} against {{ predictor | uncapital }}{{ ', other things equal' if adjusted }}"
chart.effect.caption: >-
  {{ "Each dot is the share in a band of rows" if banded else "Each dot is a row" }}{{ ", adjusted for all else in the model" if adjusted }}.
  The band shows how unsure the line is.
chart.changes.title: Changes in {{ response | uncapital }} against changes in {{ predictor | uncapital }}
chart.changes.caption: Each dot is one period. A link would show as a slant.
chart.step.title: "{{ response | capital }}: actual and expected"
chart.step.caption: The dashed line marks the change. After it, the gap between the two lines is the effect.
chart.gaps.title: The gap before and after {{ name | uncapital }} began
chart.gaps.caption: >-
  Those who got it against the rest, counted from the last {{ period }} before. Good: the marks left of the dashed line lie near zero.
  {%- if pooled %} The outermost marks take in all that lies beyond them.{% endif %}
chart.means.title: "{{ outcome | capital }}, by {{ label | uncapital }}"
chart.means.caption: Each mark is an average{{ ", with the other predictors held equal" if adjusted }}. Whiskers give its likely range.
chart.cases.title: Predictions of {{ outcome }}{% if labels %}, by {{ labels | map("uncapital") | listed }}{% endif %}
chart.cases.caption: Whiskers give the likely range.{% if shown < count %} These are the first {{ shown }} of {{ count | whole }}; predictions.csv has them all.{% endif %}
chart.extremes: "Shown: the {{ half }} highest and {{ half }} lowest of {{ count | whole }}; results.json has them all."

axis.error: Error, in standard deviations
axis.size: Size of error, in standard deviations
axis.fitted: "Model's value: {{ name | uncapital }}"
axis.partial: Part of {{ name | uncapital }} left to it
axis.apart: "{{ period | capital }}s apart"
axis.correlation: Correlation
axis.bell: Expected from a bell curve
axis.rows: Rows
axis.leverage: "Leverage: how unusual the row's predictors are"
axis.vif: Variance inflation factor
axis.standard: Standard deviations from its average
axis.slope: Slope
axis.group_mean: The group's mean of {{ name | uncapital }}
axis.count: Count
axis.root_rows: Square root of the number of rows
axis.chance_given: Chance given by the model
axis.share_seen: Share in which it happened
axis.predicted: Predicted {{ name | uncapital }}
axis.actual: Actual {{ name | uncapital }}
axis.change: Change in {{ name | uncapital }} over one {{ period }}
axis.since: "{{ period | capital }}s since it began"
axis.gap: Gap in {{ name | uncapital }}

legend.local_average: Local average
legend.straight: Straight line
legend.bell: Bell curve
legend.unusual: Unusual rows
legend.at_the_time: At the time
legend.overall: Overall
legend.declared: Declared model
legend.recommended: Recommended model
legend.model: Model
legend.range: Range for {{ share | percent(3) }} of rows
legend.actual: Actual
legend.predicted: Predicted
legend.perfect: A perfect prediction
legend.inside: Inside its range
legend.outside: Outside
legend.without: Expected without it
