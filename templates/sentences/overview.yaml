# The overview of a `by` report.
overview.by: "{{ n | counted('group') }} by {{ by | uncapital }}"
overview.rows: "{{ count | counted('row') }} used"
overview.no_reports: No group has a current report.
overview.too_few_groups: Too few groups have an effect that can be trusted, so they cannot be compared.
overview.link: The link between {{ name | uncapital }} and {{ outcome }}
overview.which: the {{ count | whole }} groups{% if count != total %} that can be compared{% endif %}
overview.differs: "{{ link }} differs between {{ groups }}: {{ sizes }}."
overview.may_differ: "{{ link }} appears to differ between {{ groups }}: {{ sizes }}."
overview.alike: "{{ link }} does not clearly differ between {{ groups }}: {{ sizes }}."
overview.moves: "{% if kind in ('step', 'switch') %}{{ label | capital }}{% elif level is none %}A rise in {{ label | uncapital }}{% else %}For {{ label | uncapital }}, “{{ level }}”{% endif %} {{ 'went' if kind in ('step', 'switch') else 'goes' }} with {{ counts | listed }}."
overview.count: "{{ move }} in {% if first %}{{ outcome }} in {{ n | whole }} of {{ total | counted('group') }}{% else %}{{ n | whole }}{% endif %}"
overview.move.higher: a rise
overview.move.lower: a fall
overview.move.unclear: no clear change
overview.too_few_rows: There are too few rows to judge {{ groups | listed(4) }}.
overview.missing: There is no current report for {{ groups | listed(4) }}.
overview.same: That is the verdict in every group with a report.
overview.depends: It depends
overview.trust: "{{ answer }} for {{ groups | length | counted('group') if groups[4:] else groups | listed }}."
overview.tests: Whether each effect differs between the groups
overview.not_clearly: Not clearly
overview.cannot_say: Cannot say
overview.method: Cochran's Q asks whether the effects lie further apart than their own uncertainty explains. They are in the response's own units, and each comes from that group's recommended model, so a group's size or its remedies can also set it apart.
overview.chart: The link with {{ name | uncapital }} ({{ step }}), group by group
overview.chart.caption: Each group's estimate and likely range. Where whiskers overlap widely, the groups may well be alike.
overview.chart.left_out: "Left out: {{ count | counted('group') }} with no figure that can be trusted."
overview.chart.rescaled: "Their pages give them in different terms, so here each is brought to the same step, in the response's own units."
overview.change: Change is the average change in {{ outcome }} that goes with {{ name | uncapital }}, with its likely range, as the group's own page gives it. It is left out where the checks undermine it.
overview.table: Each group's verdicts
overview.no_report: No report
overview.causes: "{{ faults | join('; ') | capital }}"
overview.as_for: As for {{ group }}.
overview.gone: "No longer in the data: {{ groups | listed(10) }}."
overview.sizes: "{% if step %}{{ 'for each ' ~ step[1:] ~ ' more' if step.startswith('+') else step }}, {% endif %}it runs from {{ ends[0] }} to {{ ends[1] }}"
overview.strengths: the steepest is {{ ends[0] }}, and the flattest {{ ends[1] }}
overview.at: "{{ size }}{% if step is defined and step %} per {{ step.lstrip('+') }}{% endif %} for {{ group }}"
overview.expect: Expect {{ outcome }}{% if when %} in {{ when }}{% endif %} to run from {{ ends[0] }} to {{ ends[1] }}.
overview.predicted: The first prediction of {{ outcome }}, group by group
