# "Since the last run".
changes.compared: Compared with the run of {{ when }}.
changes.rows: "{% if told %}{{ told | listed }}.{% else %}The rows are the same.{% endif %}"
changes.rows.added: '{{ count | counted("row was", "rows were") }} added'
changes.rows.removed: '{{ count | counted("row was", "rows were") }} removed'
changes.rows.revised: >-
  {{ count | counted("row was", "rows were") }} revised
  {% if ids %}({{ (ids + ([(count - ids | length) | number(9) ~ " more"] if count > ids | length else [])) | listed }}){% endif %}
changes.config: The config has changed, which may account for other differences.
changes.check: The check “{{ title }}” went from {{ before }} to {{ now }}.
changes.verdict: The verdict on the {{ subject }} went from {{ before }} to {{ now }}.
changes.state: '{{ {"pass": "passing", "fail": "failing", "skipped": "not checked"}.get(state, state) }}'
changes.model: "The recommended model has changed. It was: {{ before }}."
changes.moved: The link with {{ name }} ({{ step }}) moved from {{ before }} to {{ now }}, which is more than noise.
changes.withheld: The link with {{ name }} moved by more than noise, and is now withheld.
changes.more_moved: '{{ count | counted("other effect") }} also moved by more than noise.'
changes.steady: No effect moved by more than noise, and no check or verdict changed.
changes.steady_effects: No effect moved by more than noise.
changes.steady_checks: No check or verdict changed.
changes.path.title: The link with {{ name }} ({{ step }}), run by run
changes.path.caption: The estimate and its likely range in {{ count }} runs since {{ since }}. A steady effect stays within its earlier ranges.
changes.path.x: Run
changes.path.y: Change in {{ response }}
changes.scores: Earlier predictions, now that the values are in
changes.scores.inside: "{{ inside | number(9) }} of {{ count | number(9) }} fell inside the likely range."
changes.scores.caption: Predicted and actual {{ response }}
changes.column.row: Row
changes.column.actual: Actual
changes.column.predicted: Predicted
changes.column.range: Likely range
changes.column.result: Result
changes.column.made: Predicted on
changes.inside: Inside
changes.outside: Outside
