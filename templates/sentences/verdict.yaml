# The reasons behind the two verdicts.
clear.no_fault: No check found a fault large enough to matter.
clear.harmless: What the checks found does not harm the effects.
clear.treated: The checks found {{ faults | listed }}, which the recommended model treats.
caveat.mean: The figure is for the average of {{ response }}, whose spread also changes with {{ name }}. The middle value {{ dict(unclear="hardly moves", higher="rises", lower="falls")[median] }}.
doubt.too_few_rows: There are too few rows to draw a conclusion.
doubt.merely_trend: The series merely trend over time, which alone makes them look linked.
doubt.may_trend: The series drift over time, and the link may be no more than a shared trend.
doubt.drift: The series drift over time, so only changes or departures from the trend are compared.
doubt.one_of_many: With {{ count }} predictors tried, evidence this weak can be chance.
doubt.fluke: Together the predictors explain no more than chance would, so one that stands out may be a fluke.
doubt.twins: "{{ names | listed | capital }} {{ 'move almost in step' if names[1:] else 'and the other predictors move almost in step' }}, so their separate effects are unsure."
doubt.redundant: "Left out as redundant: {{ names | listed }}."
doubt.stands_in: "{{ name | capital }} follows the season so closely that it may just stand in for it; its effect here compares like season with like."
doubt.copies: "{{ count | counted('row') }} repeat others in every column used. If they are copies, the results look surer than they are."
doubt.file_order: Neighbouring rows have similar errors, so a pattern may look surer than it is; the config should name their “time” or “cluster”.
doubt.times_repeat: Several rows share each time, so the checks in time could not run.
doubt.breaks: The link changed around {{ dates | listed }}, and could change again.
doubt.hidden_factor: This model leaves out {{ control }}, which may account for {{ "part of " if partly }}the link with {{ name }}.
doubt.remains: The checks found {{ fault }}, and {{ "no remedy fully treats that" if tried else "remedies are turned off" }}.
doubt.exact: The fit is exact, which usually means that the response is computed from the predictors.
doubt.strays: The result leaves out {{ count | counted("stray row") }}, which should be checked.
doubt.two_values: The response takes only two values, which a line describes roughly.
doubt.untested: There are too few rows to test the predictions on unseen ones.
doubt.remedies_lose: On unseen rows, the remedies made the errors larger, not smaller.
proof.no_gain: On unseen rows it does no better than guessing {{ guess }}.
proof.gain: On unseen rows its average miss is {{ "only " if level != "sound" }}{{ [gain, 0.99] | min | percent }} smaller than that of guessing {{ guess }}.
proof.coverage: Its {{ aim | percent(3) }} ranges held {{ "only " if level != "sound" }}{{ held | percent(3 if 0.99 < held < 1 else 2) }} of unseen rows.
