# The first screen.
headline.sentence: "{{ ([scope, claim] | select | join(', ')) | capital }}."
headline.short_run: from one {{ period }} to the next
headline.detrended: with the trend taken out
headline.goes: goes with
headline.appears: appears to go with
headline.season: "{{ claim }}, but that may only be the season"
headline.together: the predictors together appear to go with {{ response | uncapital }}, but no single one stands out
headline.too_few_rows: There are too few rows to say what goes with {{ response | uncapital }}.
headline.exact: An exact formula ties {{ response | uncapital }} to {{ predictors | map('uncapital') | listed(3) or "its predictors" }}.
headline.shared_trend: "No finding: {{ response | uncapital }} and {{ predictors[0] | uncapital if predictors | length == 1 else 'the predictors' }} merely trend together."
headline.unreliable: These data cannot show reliably what goes with {{ response | uncapital }}.
headline.no_link: The data show no clear link between {{ response | uncapital }} and {% if predictors[2:] %}any of the {{ predictors | length }} predictors{% if predictors | length < total %} that can be judged{% endif %}{% else %}{{ predictors | map('uncapital') | join(" or ") }}{% endif %}.

claim.number: a rise in {{ label | uncapital }} {{ goes }} a {{ "rise" if up else "fall" }} in {{ response | uncapital }}
claim.year: a later {{ label | uncapital }} {{ goes }} a {{ "rise" if up else "fall" }} in {{ response | uncapital }}
claim.trend: the passing of time {{ goes }} a {{ "rise" if up else "fall" }} in {{ response | uncapital }}
claim.step: the time {{ label | uncapital }} {{ goes }} a {{ "rise" if up else "fall" }} in {{ response | uncapital }}
claim.level: for {{ label | uncapital }}, “{{ level }}” {{ goes }} {{ "higher" if up else "lower" }} {{ response | uncapital }}
claim.category: a difference in {{ label | uncapital }} {{ goes }} a difference in {{ response | uncapital }}
claim.reverses: the link between {{ label | uncapital }} and {{ response | uncapital }} {{ "changes" if sure else "appears to change" }} direction

lead.no_finding: Over the whole period the series merely trend together, which is no finding.
lead.fluke: "It may be a fluke: taken together, the predictors do no better than chance."
lead.other_links: There {{ "are also links" if labels[1:] else "is also a link" }} with {{ labels | map('uncapital') | listed(4) }}.
lead.in_step: They move so closely in step that these rows cannot tell which of them matters.
lead.drift: Series that drift over time look closely linked even when they are unrelated.
lead.no_link_apart: Compared {{ scope }}, they show no clear link.
lead.no_evidence: Do not take this as evidence for a link, or against one.
lead.may_exist: A link may still exist; these rows do not show one.
lead.lost_to_season: Once the season is allowed for, no clear link remains.
lead.lost: The link with {{ label | uncapital }} looks clear only until the model's faults are treated.

trust.question.effects: Can the effects be trusted?
trust.question.predictions: Can the predictions be trusted?
trust.answer.sound: "Yes"
trust.answer.caution: With caution
trust.answer.unsound: "No"
trust.same_doubt: The doubt above applies here too.
trust.same_reason: For the same reason.
trust.accepted: This is known and accepted.
trust.more: More reasons
