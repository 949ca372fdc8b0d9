# The checks: what each asks, what it found, and the names of its tests.
check.linearity.title: Shape of the link
check.linearity.fault: a line of the wrong shape
check.linearity.question: Does the model's line follow the data?
check.linearity.stakes: A line of the wrong shape is too high in some places and too low in others, so both effects and predictions are off.
check.linearity.in_picture: "The fault here: the misses follow a pattern, so the model is too high in some places and too low in others."
check.constant_variance.title: Even spread
check.constant_variance.fault: an uneven spread
check.constant_variance.question: Are the errors about the same size everywhere?
check.constant_variance.stakes: With an uneven spread, ranges are too narrow where the data is noisy and too wide where it is calm, and effects can look surer than they are.
check.constant_variance.in_picture: "The fault here: the dots reach much higher in some places than in others."
check.independence.title: Independent errors
check.independence.fault: errors that echo earlier ones
check.independence.question: Is each period's error unrelated to earlier ones?
check.independence.stakes: When errors come in runs, the rows hold less evidence than their number suggests, so effects look surer than they are.
check.independence.in_picture: "The fault here: each error resembles an earlier one, so they come in runs or waves."
check.normality.title: Bell-shaped errors
check.normality.fault: errors that are not bell-shaped
check.normality.question: Do the errors follow a bell curve?
check.normality.stakes: Ranges for single predictions assume a bell curve, and miss too often on one side without it. Effects suffer little unless the rows are few.
check.normality.in_picture: "The fault here: the points leave the band."
check.outliers.title: Stray rows
check.outliers.fault: stray rows
check.outliers.question: Does the result hold without its most unusual rows?
check.outliers.stakes: A few stray rows can tilt the line and widen every range. They may be mistakes, or cases that differ in a way that the data does not record.
check.outliers.in_picture: "The fault here: the ringed rows lie apart from the rest, and pull on the fit."
check.collinearity.title: Distinct predictors
check.collinearity.fault: overlapping predictors
check.collinearity.question: Can the predictors' effects be told apart?
check.collinearity.stakes: When predictors move together, the data cannot say which one matters, so their separate effects are unsure. Predictions are unharmed while they keep moving together.
check.collinearity.in_picture: "The fault here: the longest bars belong to predictors that nearly repeat the others."
check.stationarity.title: More than a shared trend
check.stationarity.fault: drift over time
check.stationarity.question: Is the link more than series that drift over time?
check.stationarity.stakes: Any two series that drift will seem strongly linked, even when they have nothing to do with each other.
check.stationarity.in_picture: "The fault here: a series wanders off, and does not keep returning to its average."
check.stability.title: Steady over time
check.stability.fault: a change in the link
check.stability.question: Is the link the same throughout the period?
check.stability.stakes: If the link has changed, one figure for the whole period is an average that describes neither the past nor the present.
check.stability.in_picture: "The fault here: this slope, or the level beneath it, is not the same throughout."
check.sample_size.title: Enough rows
check.sample_size.fault: too few rows
check.sample_size.question: Are there enough rows for what is being estimated?
check.sample_size.stakes: With too few rows a model can fit chance, and the other checks cannot see its faults.
check.carry_over.title: No delayed effect
check.carry_over.fault: effects that carry over into later periods
check.carry_over.question: Does each predictor's whole effect arrive at once?
check.carry_over.stakes: If an effect goes on arriving, the figure for one period is only part of it.
check.group_effects.title: Alike within and between groups
check.group_effects.fault: differences between groups that pass for effects
check.group_effects.question: Is the link within each group the same as that between groups?
check.group_effects.stakes: Groups differ in many ways that the data does not record, so comparing them can give the wrong size, or the wrong sign.
check.group_effects.in_picture: "The fault here: the groups' mean errors rise or fall with the predictor."
check.overlap.title: Like compared with like
check.overlap.fault: groups with little in common
check.overlap.question: Do the groups that are compared have rows that are alike in the other predictors?
check.overlap.stakes: Where one group has no rows like the other's, the comparison rests on the model's line alone, and the data cannot test it.
check.dispersion.title: Counts as spread as expected
check.dispersion.fault: counts that vary more, or less, than the model allows
check.dispersion.question: Do the counts vary as much as the model says, with as many zeros?
check.dispersion.stakes: If counts vary more than the model allows, every range is too narrow.
check.dispersion.in_picture: "The fault here: the bars stray from the line, as the counts are not spread as the model says."
check.calibration.title: Chances that come true
check.calibration.fault: chances that do not come true
check.calibration.question: Do things happen as often as the model says that they will?
check.calibration.stakes: If they do not, a predicted chance cannot be taken at its word.
check.calibration.in_picture: "The fault here: marks lie off the line, so those chances are too high or too low."
check.separation.title: No foregone conclusions
check.separation.fault: a predictor that leaves no doubt about the outcome
check.separation.question: Is the outcome in some doubt at every value of the predictors?
check.separation.stakes: Where it is not, the data shows which way an effect goes, but puts no limit on its size.

found.with_remark: "{{ size }} {{ remark }}"
found.unexplained: "{{ share | round(3) | percent }} of what the model leaves unexplained"
found.by_reset: A curve would remove {{ say("found.unexplained", share=share) }}.
found.by_curvature: A curve in {{ names[0] | uncapital }} would remove {{ say("found.unexplained", share=share) }}.
found.by_interaction: Letting the effect of {{ names[0] | uncapital }} depend on {{ names[1] | uncapital }} would remove {{ say("found.unexplained", share=share) }}.
found.by_lack_of_fit: A separate mean for each repeated value would remove {{ say("found.unexplained", share=share) }}.
found.by_break: Letting the link change from {{ date }} would remove {{ say("found.unexplained", share=share) }}.
found.spread: >-
  {% if test == "arch" %}From calm spells to rough ones{% else %}Across {{ name or "the predictors' range" }}{% endif %},
  the errors are {{ ratio | number(2) }} times as large at one end as at the other.
found.autocorrelation: Errors {{ lag | counted(period) }} apart have a correlation of {{ size | round(2) | number }}.
found.file_order: >-
  Errors of neighbouring rows in the file have a correlation of {{ size | number(2) }}.
  If they follow each other in time, the config should set “time”; if they come in groups, “cluster”.
found.skew: Large misses fall more often {{ "above" if skew > 0 else "below" }} the model's value (skewness {{ skew | number(2) }}, against 0 for a bell curve).
found.tails: >-
  Large misses are {{ "about as common as" if (kurtosis - 3) | abs < 0.25 else "more common than" if kurtosis > 3 else "less common than" }}
  in a bell curve (kurtosis {{ kurtosis | number(2) }}, against 3).
found.no_strays: The largest miss is {{ largest | number(2) }} standard deviations, and no row steers the fit.
found.decisive: One row{% if ids %} ({{ "no. " if ids[0].isdigit() }}{{ ids[0] }}){% endif %} decides a slope on its own. Without it there would be nothing to estimate.
found.strays: >-
  Without {{ count | counted("unusual row") }}, a coefficient moves by up to {{ moved | round(2) | number(2) }} standard errors
  and the typical error shrinks by {{ shrunk | round(3) | percent }}.
found.redundant: "Redundant: {{ names | map('uncapital') | listed }}. What never varies, or exactly repeats earlier predictors, is left out."
found.no_overlap: No two predictors overlap.
found.twins: "{{ names | map('uncapital') | listed | capital }} are largely redundant: they move almost in step. That makes the ranges of their effects up to {{ wider | number(2) }} times as wide."
found.inflation: Overlap with the other predictors makes the range for {{ name | uncapital }} {{ "hardly any wider" if wider < 1.05 else wider | number(2) ~ " times as wide" }}.
found.steady: "{% if changes %}Changes in {{ name | uncapital }} keep{% else %}The series of {{ name | uncapital }} keeps{% endif %} returning to a usual level."
found.drift: "Over time, {{ names | map('uncapital') | listed }} {{ ['drifts', 'both drift', 'all drift'][[names | length, 3] | min - 1] }} with no usual level to return to."
found.rows: The model estimates {{ slopes | counted("effect") }} from {{ rows | counted("row") }}.
found.events: The model estimates {{ slopes | counted("effect") }} from {{ count | counted("case") }} of the rarer outcome.
found.by_past: Earlier values of {{ name | uncapital }} would remove {{ say("found.unexplained", share=share) }}.
found.within_and_between: Within one {{ group | uncapital }}, the slope of {{ name | uncapital }} is {{ within | number }}; from one {{ group | uncapital }} to another, it is {{ between | number }}.
found.unmatched: For {{ name | uncapital }}, {{ share | round(2) | percent }} of the rows are like none in the group that they are compared with.
found.dispersion: The variance of the counts is {{ ratio | number(2) }} times what the model allows.
found.zeros: There are {{ seen | counted("zero") }}, where the model expects {{ expected | round | number(7) }}, and the variance is {{ ratio | number(2) }} times what it allows.
found.calibration: The chances given differ from the shares seen by {{ (100 * gap) | round(1) | amount("%") }}, on average.
found.no_separation: Every estimate has a bound.
found.separation: For some values of {{ names | map('uncapital') | listed }}, the outcome is always the same. Firth's penalty keeps the estimates finite.

remark.caution: That is worth knowing, but unlikely to change the conclusions.
remark.fail: That is large enough to matter.
remark.chance: That is within what chance gives.
remark.small: That is too small to matter.
remark.thin: The evidence is too thin to act on.
remark.named_by_search: A model that allows for this fault fits clearly better.
remark.tied: The model's errors do not, so it keeps up.
remark.untied: "So do the model's errors: nothing ties them together."
remark.maybe_tied: The rows cannot show that anything ties them together.
remark.too_few: That is too few to trust.
remark.safer: "{{ rows }} for each would be safer."
remark.few_clusters: They form only {{ count | counted("cluster") }}, so the ranges may be too narrow.
remark.rare: Figures for {{ names | map('uncapital') | listed(4) }} rest on under {{ rows }} rows each.
remark.enough: That is enough.

skipped.cannot_run: Its tests cannot run on these rows.
skipped.exact: The fit is exact, so there are no errors to test.
skipped.too_few: There are too few rows to test this.
skipped.few_periods: Too few periods follow one another to test this.
skipped.no_time: The rows are not in order of time, as the config sets no “time”.
skipped.times_repeat: Several rows share each time; the config needs an “entity” or a “cluster” to tell the series apart.
skipped.one_predictor: There is only one predictor, so nothing can overlap.
skipped.no_groups: The config names no groups, with “cluster” or “entity”.
skipped.levels_held: The groups have levels of their own already, or no predictor varies both within and between them.
skipped.no_comparison: No groups are compared while other predictors are held equal.
skipped.no_dispersion: This response has no spread that its family fixes and the rows could test.
skipped.few_chances: The model gives too few different chances to test this.

test.lags: The past of {{ name | uncapital }} (F)
test.mundlak: Between less within, {{ name | uncapital }} (Mundlak)
test.unmatched: Share of rows with no match, {{ name | uncapital }}
test.pearson: Pearson's χ² per degree of freedom
test.zeros: Zeros seen over zeros expected
test.hosmer_lemeshow: Hosmer-Lemeshow (χ²)
test.events_per_coefficient: Cases of the rarer outcome per coefficient
test.reset: Ramsey's RESET (F)
test.curvature: Curvature in {{ names[0] | uncapital }} (F)
test.interaction: Interaction of {{ names | map('uncapital') | listed }} (F)
test.lack_of_fit: Lack of fit (F)
test.rainbow: Rainbow (F)
test.breusch_pagan: Breusch-Pagan (Koenker, χ²)
test.white: White (χ²)
test.by_category: By {{ name | uncapital }} (χ²)
test.arch: ARCH, one lag (χ²)
test.durbin_watson: Durbin-Watson
test.breusch_godfrey: Breusch-Godfrey, one lag (χ²)
test.ljung_box: Ljung-Box, {{ lags | counted("lag") }} (χ²)
test.file_order: Autocorrelation in file order
test.shapiro_wilk: Shapiro-Wilk (W)
test.dagostino: D'Agostino (K²)
test.anderson_darling: Anderson-Darling (A²)
test.jarque_bera: Jarque-Bera (χ²)
test.bonferroni: Largest studentised residual (Bonferroni)
test.leverage: Largest leverage
test.cooks_distance: Largest Cook's distance
test.dfbetas: Largest DFBETAS of the unusual rows
test.vif: Largest variance inflation factor (VIF)
test.vif_of: "{{ 'VIF' if plain else 'Generalised VIF' }} of {{ name | uncapital }}"
test.condition_number: Condition number
test.correlation: Strongest correlation of two columns
test.adf: Augmented Dickey-Fuller, {{ name | uncapital }}
test.kpss: KPSS (p from 0.01 to 0.1), {{ name | uncapital }}
test.engle_granger: Engle-Granger
test.sup_f: Largest Chow statistic over all dates (sup-F)
test.chow: Chow, at {{ date }} (F)
test.cusum: CUSUM of the residuals
test.rows_per_coefficient: Rows per coefficient, besides the intercept
test.rare_categories: Categories with under {{ rows }} rows
test.no_value: It has no value on these rows.
test.too_few: There are too few rows.
test.too_many: It is defined up to {{ most | counted("row") }}.
test.already_held: The model already holds what it would add.
test.nothing_varies: There are too few rows, or nothing varies.
test.no_repeats: No two rows are alike.
test.on_fitted: On the fitted value and its square.
test.at: At {{ date }}.
test.outside: That date is outside the data.
test.longest: On the longest series.
test.tabled: Its p-value is tabled up to {{ most }} series.
