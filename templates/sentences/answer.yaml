# The first screen.
headline.too_few_rows: There are too few rows to say what goes with {{ outcome }}.
headline.together: The predictors together appear to go with {{ outcome }}, but no single one stands out.
headline.exact: An exact formula ties {{ outcome }} to {{ predictors | map('uncapital') | listed(3) or "its predictors" }}.
headline.shared_trend: "No finding: {{ outcome }} and {{ predictors[0] | uncapital if predictors | length == 1 else 'the predictors' }} merely trend together."
headline.unreliable: These data cannot show reliably what goes with {{ outcome }}.
headline.no_link: The data show no clear link between {{ outcome }} and {% if predictors[2:] %}any of the {{ predictors | length }} predictors{% if predictors | length < total %} that can be judged{% endif %}{% else %}{{ predictors | map('uncapital') | join(" or ") }}{% endif %}.
headline.no_prediction: These data cannot predict {{ outcome }} reliably.
headline.forecast.rising: Expect {{ outcome }} to be about {{ values[0] }}, rising to {{ values[1] }}.
headline.forecast.falling: Expect {{ outcome }} to be about {{ values[0] }}, falling to {{ values[1] }}.
headline.forecast.staying: Expect {{ outcome }} to be about {{ values[0] }}, and much the same after that.
headline.cases: Expect {{ outcome }}{% if when %} in {{ when }}{% endif %} to be about {{ values | join(", and ") }}.
headline.spread: Expect {{ outcome }}{% if when %} in {{ when }}{% endif %} to run from {{ values[0] }} to {{ values[1] }}.
headline.value: "{{ value }}{% if where %} {{ where }}{% endif %}{% if range %} ({{ 'likely ' if first }}{{ range }}){% endif %}"
headline.in_period: in {{ when }}
headline.in_case: in case {{ case }}
headline.as_given: for the case given
headline.where: "{{ 'with' if only else 'for the case with' }} {{ inputs | listed }}"
headline.input: "{{ label | uncapital }} {{ 'at ' ~ value if value.lstrip('−$€£¥')[:1].isdigit() else '“' ~ value ~ '”' }}"

lead.cases: There are {{ count | counted("prediction") }} in all.
lead.for_the_record: "For the record, the model says: {{ sentence }}"
lead.compared: >-
  {% if basis == "within" %}Each {{ entity | uncapital }} is compared with itself{{ ", and the figure allows" if controls }}
  {%- elif basis == "between" %}This compares one {{ entity | uncapital or "group" }} or period with another{{ ", and allows" if controls }}
  {%- else %}The figure allows{% endif %}
  {%- if controls %} for {{ controls | map('uncapital') | listed if controls | length < 4 else "the other " ~ controls | length ~ " predictors" }}{% endif %}
  {%- if linked %}, {{ "each with a link of its own" if controls[1:] else "with which there is also a link" }}{% endif %}.
lead.fluke: "It may be a fluke: taken together, the predictors do no better than chance."
lead.other_links: There {{ "are also links" if labels[1:] else "is also a link" }} with {{ labels | map('uncapital') | listed(4) }}.
lead.in_step: They move so closely in step that these rows cannot tell which of them matters.
lead.drift: Series that drift over time look closely linked even when they are unrelated{{ ", so it is their changes that are compared" if compared }}.
lead.no_evidence: Do not take this as evidence for a link, or against one.
lead.may_exist: A link may still exist, of any size in that range.

trust.question.effects: Can the effects be trusted?
trust.question.predictions: Can the predictions be trusted?
trust.answer.sound: "Yes"
trust.answer.caution: With caution
trust.answer.unsound: "No"
trust.same_doubt: The doubt above applies here too.
trust.same_reason: For the same reason.
trust.accepted: This is known and accepted.
trust.line: "{{ question }} {{ answer }}."
trust.more: More reasons
