"""The ways in which people write one day, week, month or quarter."""

import re
from dataclasses import dataclass
from datetime import date
from unicodedata import normalize

# English, German, French, Spanish, Italian, Portuguese and Dutch, without accents.
MONTH_NAMES = (
    "january januar janvier enero gennaio janeiro januari",
    "february februar fevrier febrero febbraio fevereiro februari",
    "march marz mrz mars marzo marco maart mrt",
    "april avril abril aprile",
    "may mai mayo maggio maio mei",
    "june juni juin junio giugno junho",
    "july juli juillet julio luglio julho",
    "august aout agosto augustus",
    "september septembre septiembre settembre setembro",
    "october oktober octobre octubre ottobre outubro",
    "november novembre noviembre novembro",
    "december dezember decembre diciembre dicembre dezembro",
)
MONTHS = {
    name[:length]: number
    for number, names in enumerate(MONTH_NAMES, 1)
    for name in names.split()
    for length in range(3, len(name) + 1)
    if name[:length] != "jui"  # June or July
}
FILLER = re.compile(
    r"^(mon|tue|wed|thu|fri|sat|sun)[a-z]*\b|(?<=\d)(st|nd|rd|th|er)\b|\b(of|de)\b|^fy|[年月日]"
)
YEAR = r"(?P<year>[12]\d{3})"
ANY_YEAR = r"(?P<year>[12]\d{3}|\d\d)"
MONTH, DAY, NAME = r"(?P<month>\d\d?)", r"(?P<day>\d\d?)", r"(?P<name>[a-z]{3,})"
QUARTER = r"(?P<quarter>[1-4])"
# A space stands for any run of separators.
FORMS = [
    re.compile(form)
    for form in (
        f"{YEAR} {MONTH} {DAY}",
        rf"(?P<month>\d\d?) (?P<either>\d\d?) {ANY_YEAR}",
        f"{YEAR}(?: | ?m){MONTH}",
        f"{MONTH} {YEAR}",
        f"{DAY} ?{NAME} ?{ANY_YEAR}",
        f"{NAME} {DAY} {ANY_YEAR}",
        f"{NAME} ?{ANY_YEAR}",
        f"{YEAR} ?{NAME}(?: {DAY})?",
        f"{ANY_YEAR} ?(?:[qtk]|qtr|quarter) ?{QUARTER}",
        f"(?:[qtk]|qtr|quarter) ?{QUARTER} {ANY_YEAR}",
        f"{QUARTER} ?(?:[qt]|qtr|quarter|quartal) ?{ANY_YEAR}",
        rf"{YEAR} ?w(?P<week>\d\d?)",
        rf"{YEAR}(?:(?P<month>\d\d)(?P<day>\d\d)?)?",
    )
]


@dataclass(frozen=True)
class Spelt:
    """The fields of a date as written. Whether they name a real day is not yet known."""

    year: int  # below 100 if the century was not written
    month: int
    day: int
    covers: str  # "day", "week", "month", "quarter" or "year"
    either_way: bool = False  # `month` is the first number and `day` the second, or the reverse


def spell_out(text: str) -> Spelt | None:
    if re.fullmatch(r"-?\d{1,3}:\d\d(:[\d.,]+)?", text):  # a time of day, or a duration
        return None
    plain = re.sub("[\u0300-\u036f]", "", normalize("NFKD", text.lower()))
    plain = re.sub(r"[-–/.,:'’_\s]+", " ", FILLER.sub(" ", plain)).strip()
    match = next(filter(None, (form.fullmatch(plain) for form in FORMS)), None)
    if not match:
        return None
    fields = {name: value for name, value in match.groupdict().items() if value}
    year = int(fields["year"])
    if "either" in fields:
        return Spelt(year, int(fields["month"]), int(fields["either"]), "day", either_way=True)
    if "quarter" in fields:
        return Spelt(year, 3 * int(fields["quarter"]) - 2, 1, "quarter")
    if "week" in fields:
        try:
            monday = date.fromisocalendar(year, int(fields["week"]), 1)
        except ValueError:
            return None
        return Spelt(monday.year, monday.month, monday.day, "week")
    if len(fields) == 1:
        return Spelt(year, 1, 1, "year")
    month = MONTHS.get(fields["name"]) if "name" in fields else int(fields["month"])
    if month is None:
        return None
    return Spelt(year, month, int(fields.get("day", 1)), "day" if "day" in fields else "month")
