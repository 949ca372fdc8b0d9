# The index, failure notices, alarms and mail.
index.title: Reports
index.section: All reports
index.empty: There are no reports yet.
index.count: '{{ count | counted("report") }}'
index.failures: "{{ count | number(9) }} failed on the last run"
index.effects: "Effects: {{ level }}"
index.predictions: "Predictions: {{ level }}"
index.failed: Last run failed
index.last_good: "Last good run:"
index.about: >-
  Config: {{ name }}{% if made %} · made {{ made }}{% endif %}{% if age %}, {{ age }} before this list{% endif %}
notice.never: No report could be made
notice.never.when: The attempt on {{ when }} failed.
notice.stale: This report is out of date
notice.stale.when: The refresh on {{ when }} failed. The content dates from {{ made }}, {{ age }} earlier.
notice.reason: "Reason: {{ reason }}"
failure.gone: this group is no longer among the rows that the config selects
failure.groups: '{{ groups | length }} of {{ count | counted("group") }} failed ({{ groups | listed }}), not the rest'
failure.unreadable: its status cannot be read by this user or release
site.worst_group: "{{ headline }} The verdicts are those of the worst group."
alarm.verdict: "the verdict is `{{ level }}`: {{ reason }}"
alarm.check: "`{{ check }}` fails: {{ reason }}"
alarm.changed: "the conclusions changed: {{ news | join('; ') }}"
alarm.moved: the effect of `{{ predictor }}` moved
alarm.flipped: "`{{ subject }}` went from {{ before }} to {{ now }}"
alarm.recommendation: another model is recommended
alarm.groups_lost: too few rows or none are left for {{ groups | listed }}
alarm.in_group: in group `{{ group }}`, {{ alarm }}
mail.subject: "{{ title }}: {% if alarm %}alarm, {% endif %}{{ verdict }}"
mail.subject.failed: "{{ title }}: the refresh failed"
mail.verdict: >-
  effects {{ effects }}, predictions {{ predictions }}{% if groups %} (worst of {{ groups | counted("group") }}){% endif %}
mail.failed: "The refresh failed on {{ day }}: {{ reason }}."
mail.alarm: "Alarm: {{ alarm }}"
mail.stale: The report was made on {{ made }}, and may be out of date.
mail.unchanged: The report was made on {{ made }}, and nothing has changed since.
mail.group: "{{ group }}: {{ state }}"
