# Effects, wherever they are told, and the section that holds them all.
size.rise: a rise of {{ size }}
size.fall: a fall of {{ size }}
size.likely: likely {{ range }}
size.anything: anything from {{ low }} to {{ high }}

link.level: "{{ label }}: {{ level }}"
link.against_level: against {{ reference }}
link.against_before: against before
link.against_value: "{{ sides[0] }} against {{ sides[1] }}"
link.withheld: No figure is given for {{ names | map('uncapital') | listed }}. {{ caveat }}
link.caveat: Take care over {{ names | map('uncapital') | listed }}. {{ caveat }}

# A finding is a clause in lower case. `outcome` is "price", or "the chance of survival".
finding.sentence: "{{ ((scope ~ ', ' if scope else '') ~ ('it appears that ' if hedged else '') ~ clause) | capital }}."
finding.short_run: from one {{ period }} to the next
finding.on_average: on average
finding.each.unit: each extra {{ step[2:] if step.startswith("1 ") else step }} of {{ label | uncapital }}
finding.each.bare: each rise of {{ step }} in {{ label | uncapital }}
finding.each.percent: each 1% rise in {{ label | uncapital }}
finding.each.year: each {{ "year" if step.startswith("1 ") else step }} later in {{ label | uncapital }}
finding.number.clear: "{{ each }} goes with {{ move }} in {{ outcome }}{{ ' in all' if in_all }}{% if likely %} ({{ likely }}){% endif %}"
finding.number.unclear: "there is no clear link between {{ label | uncapital }} and {{ outcome }}: {{ signed }} for {{ each }}"
finding.reverses: "the link between {{ label | uncapital }} and {{ outcome }} changes direction: {{ each }} goes with {{ parts | listed }}"
finding.trend.clear: "{{ outcome }} {{ 'rose' if up else 'fell' }} by {{ size }} {{ 'a ' ~ step[2:] if step.startswith('1 ') else 'every ' ~ step }}{% if likely %} ({{ likely }}){% endif %}"
finding.trend.unclear: "{{ outcome }} showed no clear trend: {{ signed }} {{ 'a ' ~ step[2:] if step.startswith('1 ') else 'every ' ~ step }}"
finding.step.clear: >-
  {{ outcome }} averaged {{ size }} {{ "more" if up else "less" }} than expected{% if likely %} ({{ likely }}){% endif %}
  {{ "after " ~ label | uncapital ~ " began" ~ (" in " ~ date if date else "") if named else "from " ~ date ~ " on" }}
finding.step.unclear: >-
  {{ outcome }} did not clearly change
  {{ "after " ~ label | uncapital ~ " began" ~ (" in " ~ date if date else "") if named else "in " ~ date }}: {{ signed }}
finding.two.clear: "{{ outcome }} averaged {{ size }} {{ 'more' if up else 'less' }} {{ one }} than {{ other }}{% if likely %} ({{ likely }}){% endif %}"
finding.two.chances: "{{ outcome }} was {{ mean }} {{ one }}, against {{ baseline }} {{ other }}: {{ size }} {{ 'higher' if up else 'lower' }}{% if likely %} ({{ likely }}){% endif %}"
finding.two.unclear: "{{ outcome }} showed no clear difference {{ one }}, against {{ 'the rest' if flag else other }}: {{ signed }}"
finding.category.clear: "{{ outcome }} differed by {{ label | uncapital }}: from {{ low }} to {{ high }}"
finding.category.unclear: "{{ outcome }} did not clearly differ by {{ label | uncapital }}: the averages run from {{ low }} to {{ high }}"
finding.at_level: "{{ value }} for “{{ level }}”"
finding.part: "{{ size }} {{ where }}"
finding.varies: "It varies: {{ parts | listed }}."
finding.immediate: "{% if share %}About {{ share | percent }} of it comes within the same {{ period }}.{% else %}Within the same {{ period }}, the change is {{ size }}.{% endif %}"
finding.total: In all, since then, that is {{ move }}{% if likely %} ({{ likely }}){% endif %}.
finding.across: Across the typical range of {{ label | uncapital }} ({{ range }}), there is {{ move }} in {{ outcome }}{% if likely %} ({{ likely }}){% endif %}.
finding.other.without_controls: With no other predictor allowed for, the figure is {{ size }}.
finding.other.declared: The model as declared, with its faults untreated, gives {{ size }}.
finding.other.pooled: Comparing one {{ entity | uncapital }} with another as well would give {{ size }}.
finding.other.without_season: With no allowance for the season, the figure would be {{ size }}.
finding.other.without_trend: With no allowance for a trend, the figure would be {{ size }}.
finding.other.with_slips: With every row kept, the figure would be {{ size }}.
finding.other.without_strays: Without the stray rows, the figure would be {{ size }}.
finding.other.of_the_mean: For the average, in which large values count in full, the figure is {{ size }}.
finding.other.with_remedies: With the remedies that the config turns off, the figure would be {{ size }}.
finding.one: "{% if flag %}for “{{ label | uncapital }}”{% else %}where {{ label | uncapital }} is “{{ level }}”{% endif %}"
finding.other: "{% if flag %}for the rest{% else %}where it is “{{ reference }}”{% endif %}"
finding.fleeting: "{{ each }} goes with {{ move }} in {{ outcome }} in the same {{ period }} ({{ likely }}), but no clear lasting change: {{ signed }}"

effects.none: No effect is given, since the checks undermine every figure.
effects.introduction: These figures say what goes with what; they do not show that one thing brings about another.{% if several %} Each holds the other predictors equal.{% endif %} A likely range is a {{ confidence | percent(4) }} confidence interval.
effects.unsound: The checks undermine these figures; do not act on them.
effects.further: The table gives {{ count | counted("further link") }}.
effects.unclear: With the others held equal, there is no clear link with {{ labels | map('uncapital') | listed(joint="or") }}.
effects.chart: The effects, side by side
effects.chart.numbers: Each mark is the change across a predictor's typical range, from its 10th to its 90th percentile.
effects.chart.levels: A category, or a yes-or-no, is compared with its reference.
effects.chart.whiskers: Whiskers give the likely range.
effects.chart.ranks: This only ranks them, since the model describes short-run changes.
effects.chart.cut: "Shown: {{ shown }} of {{ count | whole }} effects, by weight; results.json has them all."
effects.table: The difference in {{ outcome }} that goes with each step{{ ", in per cent" if relative }}
effects.part: … {{ where }}
effects.withheld: withheld
effects.overlap: Where predictors overlap
effects.shift: "The link with {{ label | uncapital }} {{ 'changes sign' if change == 'reverses' else change }} once {{ control | uncapital }} is allowed for: its coefficient goes from {{ alone }} to {{ controlled }}."
effects.shifts_declared: These are coefficients of the declared model.
effects.shifts_cut: These are the first of {{ count | whole }}; results.json has them all.
effects.on_average: "{{ name }}, on average"
effects.in_all: "{{ name }}, in all"
effects.as_a_whole: "{{ label }}, as a whole"
effects.more_on: More on {{ label | uncapital }}.
effects.cut: "{% if shown < count %}Shown are the weightiest {{ shown }} of {{ count | counted('effect') }}. {% endif %}The evidence has the whole table."
effects.at_once: within the same {{ period }}
