# The reasons behind the two verdicts.
clear.no_fault: No check found a fault large enough to matter.
clear.treated: The checks found {{ faults | listed if faults | length < 4 else faults | length ~ " faults" }}, but the figures hold despite that.

doubt.too_few_rows: There are too few rows to draw a conclusion.
doubt.few_rows: With only {{ count | counted("row") }}, the checks could miss a fault, and the range assumes that there is none.
doubt.few_events: The rarer outcome occurs only {{ count | counted("time") }}, which is too few to be sure of the range.
doubt.few_clusters: The rows come from only {{ count }} values of {{ group | uncapital }}, so the range is itself a rough guess.
doubt.one_cluster: One side of the comparison for {{ name | uncapital }} is a single {{ group | uncapital }}, so its effect cannot be told from whatever else sets that one apart.
doubt.separation: For some values of {{ names | map('uncapital') | listed }} the outcome never varies, so the data shows the direction of the effect but not its size.
doubt.unmatched: For {{ name | uncapital }}, {{ share | round(2) | percent }} of the rows are like none in the other group, so the comparison rests on the model's line and not on the data.
doubt.dropped_differ: The {{ count | counted("row") }} dropped for a blank have a {{ "higher" if higher else "lower" }} response than like rows that were kept, which can bias the effects. Try “missing{{ ":" }} impute”.
doubt.exact: The fit is exact, which usually means that the response is computed from the predictors.
doubt.copies: "{{ count | counted('row') }} repeat others in every column used. If they are copies, the results look surer than they are."
doubt.file_order: Neighbouring rows have similar errors, so a pattern may look surer than it is; the config should name their “time” or “cluster”.
doubt.times_repeat: Several rows share each time, so the checks in time could not run; the config should name their “entity” or “cluster”.
doubt.merely_trend: The series merely trend over time, which alone makes them look linked.
doubt.only_changes: The series drift, so only their changes are compared. These rows cannot rule out a larger effect in the long run.
doubt.stands_in: >-
  {% if season %}Within the same season the data cannot confirm the link, so {{ name | uncapital }} may only stand in for the season.
  {%- else %}The data cannot tell {{ name | uncapital }} from a steady trend, so the answer depends on whether one is allowed for.{% endif %}
doubt.slips: "{{ count | counted('stray row') }}{% if ids %} ({{ 'no. ' if ids[0].isdigit() }}{{ ids | listed(3) }}){% endif %} {{ 'is' if count == 1 else 'are' }} set aside, which changes the answer. Check {{ 'it' if count == 1 else 'them' }} at the source."
doubt.strays: A few rows lie far from the rest, and the answer depends on them. Check them at the source.
doubt.made_by_remedies: The link with {{ name | uncapital }} shows only once the model's faults are treated, and even then not strongly.
doubt.mean_differs: The figure for {{ name | uncapital }} is that of a typical case. The average does not move the same way, since the spread changes too.
doubt.remedies_off: A remedy that the config turns off would change the figure for {{ name | uncapital }}.
doubt.not_allowed_for: The checks found {{ fault }}, and the config does not let the ranges allow for that.
doubt.link_changed: The link with {{ name | uncapital }} changed around {{ date }}, so one figure is an average of unlike periods.
doubt.staggered: "{{ name | capital }} began at different dates in different places. If its effect changes with time, comparing them can mislead."
doubt.not_parallel: Before {{ name | uncapital }} began, those who got it were already drifting away from the rest, so part of the gap may be that drift.
doubt.twins: "{{ names | map('uncapital') | listed | capital }} {{ 'move almost in step' if names[1:] else 'and the other predictors move almost in step' }}, so their separate effects are unsure."
doubt.redundant: "Left out as redundant: {{ names | map('uncapital') | listed }}."
doubt.hidden_factor: This model leaves out {{ control | uncapital }}, which may account for {{ "part of " if partly }}the link with {{ name | uncapital }}.
doubt.one_of_many: With {{ count }} predictors tried, evidence this weak can be chance.
doubt.remains: The checks found {{ fault }}, which the model does not treat.
doubt.untested: There are too few rows to test the predictions on unseen ones.
doubt.unpredicted: "{{ 'None of the rows asked for' if count == of else count ~ ' of the ' ~ of ~ ' rows asked for' }} could {{ 'not ' if count != of }}be predicted; each one's note says why."
doubt.extrapolated: "{{ 'The case asked for lies' if of == 1 else count ~ ' of the ' ~ of ~ ' cases ' ~ ('lies' if count == 1 else 'lie') }} beyond anything in the data, where the model is untested."

proof.no_gain: On unseen rows it does {{ (loss | percent ~ " worse") if loss >= 0.05 else "no better" }} than guessing {{ guess }}.
proof.gain: On unseen rows its {{ "error" if deviance else "average miss" }} is {{ "only " if level != "sound" }}{{ [gain, 0.99] | min | percent }} smaller than that of guessing {{ guess }}.
proof.worse_of_late: On the latest {{ rows | counted("row") }} it did worse than guessing {{ guess }}.
proof.coverage: Its {{ aim | percent(3) }} ranges held {{ "only " if level != "sound" }}{{ held | percent(3 if 0.99 < held < 1 else 2) }} of unseen rows.
proof.short_in_third: For the {{ dict(low="lowest", middle="middle", high="highest")[third] }} third of its predictions, they held only {{ held | percent }}.
proof.auc: Given one case of each outcome, it picks the right one {{ auc | percent }} of the time.
proof.miscalibrated: On unseen rows its chances were off by {{ (100 * gap) | round(0) | amount("%") }}, on average.
