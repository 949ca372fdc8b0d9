# "Since the last run".
changes.compared: Compared with the run of {{ when }}.
changes.method: >-
  The way effects and verdicts are worked out has changed since the last run, so they are not
  compared with it: a difference need not come from the data.
changes.history_lost: >-
  The history of this report is missing, so it cannot be compared with the run of {{ when }}.
  A new history starts here.
changes.rows: "{{ told | listed }}."
changes.rows.same: The rows are the same.
changes.rows.uncompared: The rows cannot be compared one by one with the last run's, so some may have been revised.
changes.rows.added: '{{ count | counted("row was", "rows were") }} added'
changes.rows.removed: '{{ count | counted("row was", "rows were") }} removed'
changes.rows.revised: >-
  {{ count | counted("row was", "rows were") }} revised
  {% if ids %}({{ ids | listed(total=count) }}){% endif %}
changes.config: The config has changed, which may account for other differences.
changes.check: The check “{{ title }}” went from {{ before }} to {{ now }}.
changes.verdict.effects: The verdict on the effects went from {{ before }} to {{ now }}.
changes.verdict.predictions: The verdict on the predictions went from {{ before }} to {{ now }}.
changes.state.pass: passing
changes.state.fail: failing
changes.state.skipped: not checked
changes.state.sound: sound
changes.state.caution: caution
changes.state.unsound: unsound
changes.model: "The recommended model has changed. It was: {{ before }}."
changes.moved: The link with {{ name | uncapital }} ({{ step }}) moved from {{ before }} to {{ now }}, which is more than noise.
changes.moved_to: The link with {{ name | uncapital }} ({{ step }}) moved by more than noise, and is now {{ now }}.
changes.withheld: The link with {{ name | uncapital }} moved by more than noise, and is now withheld.
changes.more_moved: '{{ count | counted("other effect") }} also moved by more than noise.'
changes.steady: No effect moved by more than noise, and no check or verdict changed.
changes.steady_effects: No effect moved by more than noise.
changes.steady_checks: No check or verdict changed.
changes.path.title: The link with {{ name | uncapital }} ({{ step }}), run by run
changes.path.caption: The estimate and its likely range in {{ count }} runs since {{ since }}. A steady effect stays within its earlier ranges.
changes.path.x: Run
changes.path.y: Change in {{ response | uncapital }}

# In an overview.
changes.groups.added: "New: {{ groups | listed }}."
changes.groups.lost: "No longer reported: {{ groups | listed }}."
changes.groups.unchanged: '{{ count | counted("group is", "groups are") }} unchanged.'
changes.groups.table: The groups that changed
column.changed_group: Group
column.what_changed: What changed

# The running record of predictions.
changes.scores: Earlier predictions, now that the values are in
changes.scores.caption: Predicted and actual {{ response | uncapital }}, for values that are new or revised
changes.corrected: "{{ actual }} (was {{ was }})"
changes.inside: Inside
changes.outside: Outside
changes.ahead: "{{ count | counted(period) }}"
changes.ahead.other: Not known
changes.record: The record so far
changes.high: "{{ by }} too high"
changes.low: "{{ by }} too low"
changes.held: "{{ inside | whole }} of {{ count | whole }}"
column.ahead: Made ahead by
column.made_on: Predicted on
column.scored: Predictions
column.record_miss: Average miss
column.record_bias: On balance
column.record_inside: Inside the range
