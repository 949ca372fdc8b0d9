# Notes on the rows, the effects, the predictions and their test on unseen rows.
left_out.blank: with no {{ "way to work out" if earlier else "value for" }} {{ name | uncapital }}
left_out.zero: where {{ name | uncapital }} is zero
note.past_horizon: The forecast stops short of {{ count | counted('row') }} that the config gives under “predict”.
left_out.future: in the periods that are forecast
unusual.far: far from the model's value
unusual.pulls: pulls hard on the fit
unusual.decisive: decides a slope on its own
part.between: where {{ name | uncapital }} is {{ low }} to {{ high }}
part.where: where {{ name | uncapital }} is {{ value }}
part.before: before {{ date }}
part.from: from {{ date }}
twins.all: Keep them all
twins.one: Keep only {{ name | uncapital }}
twins.average: Combine them into one average
twins.ridge: Shrink them together (ridge)

note.search_sample: The search for a remedy used a seeded sample of {{ rows | counted("row") }}. Every estimate and test uses all the rows.
note.compared: >-
  All are compared on the same {{ rows | counted("row") }}, in the units of {{ name | uncapital }}.{% if lost %}
  That leaves out {{ lost | counted("row") }} that not all can use.{% endif %}
note.other_response: It explains something else, so it cannot be ranked.
note.other_family: Its family gives chances where the declared one gives densities, or the reverse, so it cannot be ranked.
note.other_rows: It sets different rows aside, so it cannot be ranked.
note.impossible_fits: For {{ count | counted("row") }} the model gives {{ "a negative value" if side == "below" and bound.strip("$€£¥ ").split()[0] == "0" else "a value " ~ side ~ " " ~ bound }} of {{ name | uncapital }}, which is impossible.
note.dropped_differ: The {{ count | counted("row") }} dropped for a blank have a {{ "higher" if higher else "lower" }} response than like rows that were kept, though too little to move the effects much.
note.codes: "{{ name | capital }} takes only {{ count }} whole values, and a level for each fits clearly better than a line. If they are codes, give the column “type: category”."
note.pinned: The model is fixed by the config, so the test on unseen rows leaves out any search that found it, and its verdict can differ from that search's.
note.form_chosen: The regression's form was chosen on all the rows; its coefficients, and everything else, were learned only from earlier ones.
note.assumed: >-
  {% if known %}Beyond {{ known | counted(period) }} ahead, {{ name | uncapital }}{% else %}Future {{ name | uncapital }}{% endif %}
  was not given, so it is {{ "forecast from its own past" if forecast else "taken to stay as it last was" }}, and the ranges allow for that.
note.no_holdout: With {{ rows | counted("row") }}, there are too few to hold any out.
note.validation_sample: Validation used a seeded sample of {{ rows | counted("row") }}.
note.unscored: "{{ rows | counted('row') }} could not be scored: the rows left to learn from were too few, or lacked their category."

method.at_random: "{{ 'Whole groups of ' ~ groups if groups else 'Rows' }} were held out at random: {{ rows | counted('row') }} in all."
method.parts: "{{ 'Whole groups of ' ~ groups if groups else 'Rows' }} were dealt into {{ folds }} parts, and each part was predicted from the others."
method.latest: The rows from {{ date }} on were held out, and predicted from those before.
method.stretches: The later half was predicted in {{ folds }} stretches, each from the rows before it.
method.origins: Forecasts of up to {{ horizon | counted(period) }} were made from {{ count }} earlier dates, each with only what was known then.
guess.average: the average
guess.last: the last known value
guess.last_cycle: a repeat of the last seasonal cycle

flag.all: "{{ flags | join(' ') }}"
flag.blank: "{{ name }} is not {{ 'known' if earlier else 'given' }}."
flag.assumed: The value of {{ name | uncapital }} is assumed.
flag.new_level: This {{ name | uncapital }} is not in the data, so it gets the average level.
flag.filled: "{{ name | capital }} was blank, and has been filled in."
flag.unseen: The data has no rows where {{ name | uncapital }} is {{ level or 'the same' }}.
flag.outside: "Extrapolation: {{ name | uncapital }} is outside the data's range{% if low %} ({{ low }} to {{ high }}){% endif %}."
flag.unlike: "Extrapolation: this combination of values is unlike any row of the data."
flag.impossible_input: That value of {{ name | uncapital }} is impossible.
flag.undated: No date is given, so this is for the next {{ period }}.
flag.impossible: "Impossible value: {{ name | uncapital }} cannot be {{ side }} {{ bound }}."
flag.impossible_end: The range reaches {{ side }} {{ bound }}, which is impossible.
flag.no_value: The model cannot predict this row.
flag.weightless: It has no weight ({{ name | uncapital }}), so no range.
