# Why rows were left out. Each completes "490 rows ...".
data.left_out.blank: with no value for {{ column }}
data.left_out.filter: outside the filter “{{ filter }}”
data.left_out.unmatched: of {{ name }} with no match in the other sources
data.left_out.copy: repeating an earlier row, with the same {{ column }}
data.left_out.off_rhythm: dated off the usual rhythm, in a {{ period }} that has a row already

# How the table was found.
data.encoding: The text was read as {{ encoding }}.
data.sheet: "The sheet “{{ sheet }}” was read{% if others %}, and not {{ others|counted('later sheet') }}{{ ' with these columns' if alike else '' }}{% endif %}."
data.skipped.above: Skipped {{ count|counted('line') }} above the header.
data.skipped.units: Skipped {{ count|counted('line') }} of units or descriptions below the header.
data.skipped.below: Skipped {{ count|counted('line') }} below the table.
data.skipped.table: Another table follows this one in the file, and was not read.
data.totals: "{% if rows|length > 1 %}Rows {{ rows|listed }} sum up other rows, and were{% else %}Row {{ rows[0] }} sums up the other rows, and was{% endif %} left out."
data.total_kept: Row {{ row }} is labelled as a total but is not the sum of the other rows, so it was kept as data.
data.total_column: A column of totals or averages was left out.
data.stacked: The rows come from {{ count|counted('file') }}.
data.in_files: "{{ name }}{% if others %}, and likewise {{ others|counted('other file') }}{% endif %}: {{ note }}"
data.quoted: “{{ text }}”

# How cells were read.
data.decimal_comma: Numbers were read with a decimal comma.
data.thousands: In {{ column }}, “{{ mark }}” was read as a thousands mark.
data.dash: In {{ column }}, “{{ mark }}” was read as 0.
data.percent: In {{ column }}, 5{{ unit }} was read as 5.
data.missing_marks: In {{ column }}, {{ marks|listed }} counted as missing{% if count %} ({{ count|counted('row') }}){% endif %}.
data.infinite: In {{ column }}, infinity counted as missing ({{ count|counted('row') }}).
data.durations: "The durations in {{ column }} were read as hours: 1:30:00 is 1.5."
data.codes: "{{ column }} was read as a category, since its values look like codes. If they are amounts, give it “type: number” in the config."
data.na_is_a_name: In {{ column }}, “NA” was read as a name. If it marks a missing value, list it under “na” in the config.
data.spellings: "In {{ column }}, spellings that differ only in case or spacing were read as one{% if merged %}: {{ merged|listed }}{% endif %}."
data.spelling: “{{ other }}” as “{{ usual }}”
data.serials: The numbers in {{ column }} were read as dates, from {{ first }}.
data.day_numbers: In {{ column }}, {{ count|counted('number') }} stood for dates, as a spreadsheet counts days.
data.one_period: "{{ column }} mixes periods of several lengths. Only the {{ period }}s were read."
data.other_zone: Times from the database that are the midnights of another time zone were read as those days.
data.infinite_dates: The date “infinity” counted as missing.
data.split_year: In {{ column }}, {{ written }} was read as the year {{ year }}.
data.year_and_month: In {{ column }}, {{ written }} was read as a year and a month.
data.year_and_week: In {{ column }}, {{ written }} was read as a year and a week.
data.day_first: Dates in {{ column }} were read with the day first.
data.month_first: Dates in {{ column }} were read with the month first.
data.short_years: Two-digit years in {{ column }} were read as {{ first }} to {{ last }}.
data.swapped: In {{ column }}, a spreadsheet had swapped the day and month of dates up to the 12th. They were swapped back, which puts the rows in order.
data.asked: "Rows to predict: {{ note }}"
data.as_fractions: "{{ column }} was then divided by 100, since the data holds fractions."

# Time, filters and groups.
data.time.found: The rows were put in order of {{ column }}.
data.time.none: The rows were not treated as a series in time, since {{ reason }}. If they are one, set “time” in the config.
data.time.several: several columns hold dates
data.time.often_blank: their dates are often blank
data.time.repeats: their dates repeat
data.not_computable: "{{ column }} is blank in {{ count|counted('row') }} where it has no answer, as after a division by zero or the log of zero."
data.filter_unused: No row has “{{ value }}” for {{ column }}, so none was left out for it.
data.before_grouping: Before grouping, left out {{ count|counted('row') }} {{ reason }}.
data.no_group: No group has the {{ count|counted('row') }} with no value for {{ column }}.

# Joins. Each note is about one source.
data.source: "{{ name }}: {{ note }}"
data.join.periods: "{% if names|length > 6 %}{{ names|length|counted(period) }} from {{ names[0] }} to {{ names[-1] }}{% else %}{{ names|listed }}{% endif %}"
data.join.begins: Each {{ period }} was taken to begin {{ 'on a' if period == 'week' else 'in' }} {{ on|join(', ') }}.
data.join.aggregate: Each {{ period }} has the {{ 'last value' if aggregate == 'last' else aggregate }} of its rows.
data.join.partial: Left out {{ periods }}, which it covers only in part.
data.join.undated: Left out {{ count|counted('row') }} with no {{ column }}.
data.join.filtered: Left out {{ count|counted('row') }} outside the filter “{{ filter }}”.
data.join.unmatched: No other source matches {{ periods|listed }}.
data.join.unmatched_keys: No other source matches the {{ columns|listed }} of {{ count|counted('row') }}.
data.join.midnights: "The times in {{ column }} were read as local midnights written in UTC, so {{ written }} is {{ day }}. If they are not, give the source “utc_midnights: false”."
