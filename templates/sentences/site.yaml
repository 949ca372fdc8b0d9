# The index.
index.title: Reports
index.section: All reports
index.empty: There are no reports yet.
index.count: '{{ count | counted("report") }}'
index.failures: "{{ count | whole }} not up to date"
index.alarms: "{{ count | whole }} with an alarm"
index.effects: "Effects: {{ level }}"
index.predictions: "Predictions: {{ level }}"
index.failed: Last run failed
index.retired: No longer refreshed
index.partly: Not every group is current
index.groups_failed: "{{ reason }}. The other groups are current."
index.alarm: Alarm
index.label: "{{ text }}."
index.last_good: "Last good run:"
index.worst_group: The verdicts are those of the worst group.
index.about: >-
  Config: {{ name }}{% if made %} · made {{ made }}{% endif %}{% if age %}, {{ age }} before this list{% endif %}

# Above a page.
site.label: This folder of reports
site.index: All reports
site.overview: All groups
site.earlier: Earlier versions
site.archived: This is an archived copy
site.archived.when: It was made on {{ made }}, and is never refreshed.
site.current: See the current report.
notice.never: No report could be made
notice.never.when: The attempt on {{ when }} failed.
notice.stale: This report is out of date
notice.stale.when: The refresh on {{ when }} failed. The content dates from {{ made }}, {{ age }} earlier.
notice.retired: This report is out of date, and no longer refreshed
notice.retired.when: The content dates from {{ made }}.
notice.unreadable: Its state is not known
notice.unreadable.why: Its status cannot be read by this user or release.
notice.reason: "Reason: {{ reason }}."
notice.unknown: Whoever runs the report can see why.

# Readers learn only the kind of a failure, since its details may quote the data.
failure.config: the report's settings or templates have a mistake, or do not match the data
failure.data: the data could not be read, or could not be used
failure.too_few_rows: there are too few rows to fit a model
failure.max_age: the data is stale, as no recent rows have arrived
failure.min_rows: the data has fewer usable rows than expected
failure.max_missing: the data has more gaps than expected
failure.max_loss: many of the rows that the last report used are now missing or incomplete
failure.storage: its files could not be read or saved
failure.memory: the work was killed or ran out of memory
failure.stopped: the run was stopped before it finished
failure.setup: the computer that makes it is not set up as it should be
failure.fault: the program that makes it has a fault
failure.retired: its config was renamed, moved or deleted
failure.gone: this group is no longer among the rows that the config selects
failure.groups: '{{ groups | length | whole }} of {{ count | counted("group") }} failed ({{ groups | listed }})'

# Alarms, on the index and in mail.
alarm.verdict: A verdict is “{{ level }}”.
alarm.check: The check “{{ title }}” fails.
alarm.changed: >-
  The conclusions changed.
  {%- if moved %} The link with {{ moved | listed }} moved.{% endif %}
  {%- if verdicts %} The verdict on the {{ verdicts | listed }} is different.{% endif %}
  {%- if checks %} These checks have a new result: {{ checks | listed }}.{% endif %}
  {%- if model %} Another model is recommended.{% endif %}
alarm.group_lost: Too few rows or none are left for {{ group }}.
alarm.history_lost: The history was missing, so the results could not be compared with earlier ones.
alarm.in_group: "In group {{ group }}: {{ alarm }}"
alarm.more: And {{ count | whole }} more.

# Mail.
mail.subject: "{{ title }}: {% if alarm %}alarm, {% endif %}{{ verdict }}"
mail.subject.failed: "{{ title }}: the refresh failed"
mail.subject.groups: "{{ title }}: {% if alarm %}alarm, {% endif %}not every group was refreshed"
mail.verdict: >-
  effects {{ effects }}, predictions {{ predictions }}{% if groups %} (worst of {{ groups | counted("group") }}){% endif %}
mail.failed: "The refresh failed on {{ day }}: {{ reason }}."
mail.alarm: "Alarm: {{ alarm }}"
mail.earlier_alarm: "Alarm from an earlier run, whose mail did not reach you: {{ alarm }}"
mail.stale: The last report was made on {{ made }}, and may be out of date.
mail.unchanged: The report was made on {{ made }}, and nothing has changed since.
mail.late: The report was made on {{ made }}. Its mail could not be sent until now.
mail.details: "The details, which readers are not sent:"
mail.group: "{{ group }}: {{ state }}"
