# The frame of every page, and phrases that all sections share.
page.language: en
page.title: "{{ response }} against {{ predictors | map('uncapital') | listed(3) }}"
page.group_title: "{{ title }}: {{ group }}"
page.logo: Logo
page.made: Made {{ made }}
page.span: Data from {{ first }} to {{ last }}
page.rows: "{{ used | whole }} of {{ read | counted('row') }} used{% if aside %} ({{ aside | whole }} set aside as stray){% endif %}"
page.rows_for.effects: "{{ rows }}; {{ used | whole }} for the effects"
page.rows_for.predictions: "{{ rows }}; {{ used | whole }} for the predictions"
page.contents: Contents
page.footer: "{{ title }} · made {{ made }}"
page.number: Page {{ page }} of {{ pages }}
page.missing_letters: Some letters are shown as boxes, because the computer that made this file has no font for them.
page.continued: "{{ caption }}, continued"
page.sentences: "{{ sentences | join(' ') }}"
page.range: "{{ low }} to {{ high }}"
page.with_range: "{{ value }} ({{ range }})"
page.with_unit: "{{ label }}{% if unit %} ({{ unit }}){% endif %}"
page.cut_table: "{{ caption }} (the first {{ shown | whole }} of {{ count | whole }}{% if rest %}; {{ rest }}{% endif %})"
page.in_results: results.json has them all
page.in_evidence: the evidence has the rest
page.more: The evidence has {{ count | whole }} more.
page.evidence: Every test, chart and figure behind the summary, for those who want to check it.
page.yes: "Yes"
page.no: "No"
page.chart: "Chart: {{ title }}{% set axes = [y, x] | select | join(' against ') %}{% if axes and axes != title %} ({{ axes }}){% endif %}"
page.as_text: |
  {{ answer }}
  {% for each in verdicts %}
  {{ each.question }} {{ each.badge.text }}. {{ (each.reasons + each.lesser_reasons) | join(" ") }}
  {% endfor %}
  {{ facts | join("; ") }}.
  {% if changes %}
  {{ say("section.changes") }}:{% for change in changes %}
  - {{ change }}{% endfor %}{% endif %}
page.forecast_title: Forecast of {{ response | uncapital }}

section.answer: The answer
section.changes: Since the last run
section.effects: Effects
section.evidence: The evidence
section.data: The data
section.checks: Checks
section.models: Remedies and models
section.unusual: Unusual rows
section.validation: Validation
section.predictions: Predictions
section.appendix: Appendix
section.differences: Differences
section.groups: The groups

evidence.changes: Changes in detail
evidence.effects: Effects in detail
evidence.predictions: Predictions in detail
evidence.checks: Checks in detail

status.pass: Passes
status.sound: Sound
status.caution: Caution
status.fail: Fails
status.unsound: Unsound
status.skipped: Not checked

key.clear: Clear
key.in_doubt: Direction in doubt
key.change: Change in {{ outcome }}
key.this_run: This run
key.matrix: "Blue: move together. Orange: move apart."
key.outcome: "{{ outcome | capital }}"
