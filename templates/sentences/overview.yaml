# The overview of a `by` report.
overview.by: "{{ n | counted('group') }} by {{ by | uncapital }}"
overview.rows: "{{ count | counted('row') }} used"
overview.no_reports: No group has a current report.
overview.too_few_groups: Too few groups have an effect that can be trusted, so they cannot be compared.
overview.link: "{% if labels[1:] %}How {{ labels | map('uncapital') | listed(3) }} go with {{ response | uncapital }}{% else %}The link between {{ labels[0] | uncapital }} and {{ response | uncapital }}{% endif %}"
overview.which: the {{ count | whole }} groups{% if count != total %} that can be compared{% endif %}
overview.differs: "{{ link }} differs between {{ groups }}."
overview.may_differ: "{{ link }} appears to differ between {{ groups }}."
overview.alike: "{{ link }} does not clearly differ between {{ groups }}."
overview.moves: "{% if level is none %}A rise in {{ label | uncapital }}{% else %}For {{ label | uncapital }}, “{{ level }}”{% endif %} goes with {{ counts | listed }}."
overview.count: "{{ move }} in {% if first %}{{ response | uncapital }} in {{ n | whole }} of {{ total | counted('group') }}{% else %}{{ n | whole }}{% endif %}"
overview.move.higher: a rise
overview.move.lower: a fall
overview.move.unclear: no clear change
overview.too_few_rows: There are too few rows to judge {{ groups | listed(4) }}.
overview.missing: There is no current report for {{ groups | listed(4) }}.
overview.same: The same in every group with a report.
overview.depends: It depends
overview.trust: "{{ answer }} for {{ groups | length | counted('group') if groups[4:] else groups | listed }}."
overview.tests: Whether each effect differs between the groups
overview.not_clearly: Not clearly
overview.cannot_say: Cannot say
overview.method: Cochran's Q asks whether the effects lie further apart than their own uncertainty explains. They are in the response's own units, and each comes from that group's recommended model, so a group's size or its remedies can also set it apart.
overview.chart: The link with {{ name | uncapital }} ({{ step }}), group by group
overview.chart.caption: Each group's estimate and likely range. Where whiskers overlap widely, the groups may well be alike.
overview.chart.left_out: "Left out: {{ count | counted('group') }} with no figure that can be trusted."
overview.chart.cut: "Shown: the {{ half }} highest and {{ half }} lowest of {{ count | whole }}; results.json has them all."
overview.change: Change is the average change in {{ response | uncapital }} that goes with {{ name | uncapital }} ({{ step }}), with its likely range. It is left out where the checks undermine it.
overview.table: Each group's verdicts
overview.no_report: No report
overview.causes: "{{ faults | join('; ') | capital }}"
overview.as_for: As for {{ group }}.
overview.gone: "No longer in the data: {{ groups | listed(10) }}."
