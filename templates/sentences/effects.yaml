# Effects, wherever they are told, and the section that holds them all.
size.rise: a rise of {{ size }}
size.fall: a fall of {{ size }}
size.none: no clear change
size.likely: likely {{ range }}
size.anything: anything from {{ low }} to {{ high }}

link.level: "{{ label }}: {{ level }}"
link.against_level: against {{ reference }}
link.against_before: against before
link.on_average: on average
link.controlled: "{% if controlled %}, other things equal{% endif %}"
link.outcome: in {{ response | uncapital }} {{ scope }}
link.subject.number: An increase of {{ step }} in {{ label | uncapital }}
link.subject.level: For {{ label | uncapital }}, “{{ level }}” rather than “{{ reference }}”
link.subject.trend: The passing of {{ step }}
link.subject.step: Compared with before, the time {{ label | uncapital }}
link.clear: "{{ subject }} goes with {{ move }} {{ outcome }}{% if likely %} ({{ likely }}){% endif %}{{ tail }}."
link.unclear: "{{ subject }} could go with anything from {{ low }} to {{ high }} {{ outcome }}{{ tail }}."
link.reverses: "{{ subject }} goes with {{ parts }}{{ tail }}."
link.no_range: No range can be put on the link with {{ label | uncapital }}.
link.it_varies: "It varies: {{ parts }}."
link.varies: "The link with {{ label | uncapital }} varies: {% if level %}“{{ level }}”{% else %}an increase of {{ step }}{% endif %} goes with {{ parts }}."
link.part: "{{ move }}{% if response %} in {{ response | uncapital }}{% endif %} {{ where }}"
link.parts: "{{ parts | listed }}{% if extremes %}, at the extremes{% endif %}"
link.categories: "Compared with “{{ reference }}”, {% if count < total %}{{ count }} of the {{ total }}{% elif total == 2 %}both{% else %}all {{ total }}{% endif %} other categories of {{ label | uncapital }} {{ 'differ' if count > 1 else 'differs' }} clearly {{ outcome }}{{ tail }}: {% if count > 1 %}from {% endif %}{{ ends | join(' to ') }}."
link.categories_alike: Compared with “{{ reference }}”, no other category of {{ label | uncapital }} differs clearly in {{ response | uncapital }}.
link.level_higher: "{{ size }} higher for “{{ level }}”"
link.level_lower: "{{ size }} lower for “{{ level }}”"
link.withheld: No figure is given for {{ names | map('uncapital') | listed }}. {{ caveat }}
link.caveat: Take care over {{ names | map('uncapital') | listed }}. {{ caveat }}

effects.none: No effect is given, since the checks undermine every figure.
effects.introduction: These figures say what goes with what; they do not show that one thing brings about another.{% if treated %} They come from the recommended model.{% endif %}{% if several %} Each holds the other predictors equal.{% endif %}
effects.unsound: The checks undermine these figures; do not act on them.
effects.across: Across the typical range of {{ label | uncapital }} ({{ range }}), the link adds up to {{ move }} in {{ response | uncapital }}{% if likely %} ({{ likely }}){% endif %}.
effects.further: The table gives {{ count | counted("further link") }}.
effects.unclear: With the others held equal, there is no clear link with {{ labels | map('uncapital') | listed(joint="or") }}.
effects.chart: The effects, side by side
effects.chart.numbers: Each mark is the change across a predictor's typical range, from its 10th to its 90th percentile.
effects.chart.levels: A category is compared with its reference.
effects.chart.whiskers: Whiskers give the likely range.
effects.chart.ranks: This only ranks them, since the model describes short-run changes.
effects.chart.cut: "Shown: {{ shown }} of {{ count | whole }} effects, by weight; results.json has them all."
effects.table: The difference in {{ response | uncapital }} that goes with each step
effects.scoped: "{{ name }}, {{ scope }}"
effects.part: … {{ where }}
effects.part_in_units: … {{ where }}, in its own units
effects.withheld: withheld
effects.interval: A likely range is a {{ confidence | percent(4) }} confidence interval.
effects.overlap: Where predictors overlap
effects.shift: "The link with {{ label | uncapital }} {{ 'changes sign' if change == 'reverses' else change }} once {{ control | uncapital }} is allowed for: its coefficient goes from {{ alone }} to {{ controlled }}."
effects.shifts_declared: These are coefficients of the declared model.
effects.shifts_cut: These are the first of {{ count | whole }}; results.json has them all.
effects.equation: The equation
