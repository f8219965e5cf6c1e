"""Dates, time zones and lengths of time as people type them. What has two readings is refused."""

import re
from datetime import UTC, datetime, timedelta, timezone, tzinfo
from functools import cache

from grader.support.errors import UserError, nearest
from grader.support.phrases import counted

EXAMPLE = "2027-03-01 23:59"
PLAUSIBLE_YEARS = range(2020, 2100)
# A field that the text leaves out takes its value from here, and so differs between the two.
FILLERS = datetime(2000, 1, 1, 0), datetime(2004, 3, 3, 3)
OFFSET = re.compile(r"(?:UTC|GMT)? ?([+-])(\d{1,2})(?::?([0-5]\d))?", re.IGNORECASE)
NAMED_ZONE = re.compile(r"[ \[(]+([A-Za-z]{3,}(?:/[A-Za-z][\w+-]*){1,2})[\])]?$")
BEST_KNOWN_ZONES = (
    "America/New_York America/Chicago America/Denver America/Los_Angeles America/Halifax "
    "America/Anchorage Pacific/Honolulu Europe/London Europe/Paris Europe/Athens Europe/Lisbon "
    "Europe/Moscow Asia/Kolkata Europe/Dublin Asia/Jerusalem Asia/Shanghai Asia/Tokyo Asia/Seoul "
    "Australia/Sydney Australia/Adelaide Australia/Perth Pacific/Auckland Africa/Johannesburg"
)
WEEKDAY = re.compile(r"\b(mon|tue|wed|thu|fri|sat|sun)[a-z]*", re.IGNORECASE)
WEEKDAYS = ("mon", "tue", "wed", "thu", "fri", "sat", "sun")
SECONDS = {
    spelling: seconds
    for seconds, spellings in {
        1: "s sec secs second seconds",
        60: "m min mins minute minutes",
        3600: "h hr hrs hour hours",
        86400: "d day days",
        604800: "w week weeks",
    }.items()
    for spelling in spellings.split()
}
SPAN = re.compile(r"(\d{1,6}(?:\.\d+|,\d{1,2})?) ?([a-z]+),? ?(?:and )?")


def parse_zone(text: str) -> tzinfo:
    """A zone by its name, such as Europe/Paris, or by its offset, such as UTC+2."""
    text = text.strip().replace("−", "-")
    if text.upper() in ("UTC", "GMT", "Z"):
        return UTC
    if (offset := OFFSET.fullmatch(text)) and int(offset[2]) <= 14:
        length = timedelta(hours=int(offset[2]), minutes=int(offset[3] or 0))
        return timezone(-length if offset[1] == "-" else length)
    from zoneinfo import ZoneInfo

    names = {name.casefold(): name for name in _zone_names()}
    if name := names.get(text.replace(" ", "_").casefold()):
        return ZoneInfo(name)
    if places := _places_called(text.upper()):
        raise UserError(f"`{text}` is not the name of a time zone. Write {' or '.join(places)}.")
    cities = {name.rpartition("/")[2]: name for name in sorted(names.values())}
    city = nearest(text.rpartition("/")[2], cities, cutoff=0.8)
    advice = f"Did you mean `{cities[city]}`?" if city else "Write it like America/New_York."
    raise UserError(f"`{text}` is not the name of a time zone. {advice}")


@cache
def _zone_names() -> list[str]:
    """Abbreviations are left out: EST is an hour off all summer, and CST is three places."""
    from zoneinfo import available_timezones

    return sorted(name for name in available_timezones() if "/" in name)


def _places_called(abbreviation: str) -> list[str]:
    """A zone for each offset that the abbreviation stands for."""
    from zoneinfo import ZoneInfo

    places: dict[str, str] = {}
    for name in (*BEST_KNOWN_ZONES.split(), *_zone_names()):
        for month in (1, 7):
            moment = datetime(datetime.now().year, month, 15, tzinfo=ZoneInfo(name))
            if moment.tzname() == abbreviation:
                offset = f"UTC{moment:%z}"
                places.setdefault(
                    f"{offset[:4]}{int(offset[4:6])}:{offset[6:]}".removesuffix(":00"), name
                )
    return [f"`{name}` (where {abbreviation} is {offset})" for offset, name in places.items()]


def zone_named_in(text: str) -> tzinfo | None:
    named = NAMED_ZONE.search(" ".join(text.split())[:200])
    return parse_zone(named[1]) if named else None


def parse_time(text: str, zone: tzinfo | None = None, *, deadline: bool = False) -> datetime:
    """The moment that `text` names, with its UTC offset. `zone` applies if the text has none.

    A day alone means its start. For a `deadline`, it and 23:59 both mean the day's last second.
    """
    typed = " ".join(text.replace("−", "-").split())
    bare = typed
    if named := NAMED_ZONE.search(typed[:200]):
        bare, zone = typed[: named.start()], parse_zone(named[1])
    moment, abbreviation, timed = _read(bare)
    if deadline and (not timed or (moment.hour, moment.minute, moment.second) == (23, 59, 0)):
        moment = moment.replace(hour=23, minute=59, second=59)
    if moment.tzinfo:
        return moment
    if zone is None:
        raise UserError(f"`{typed}` has no time zone. Add one, as in {EXAMPLE} Europe/Paris.")

    readings = [moment.replace(tzinfo=zone, fold=fold) for fold in (0, 1)]
    if abbreviation:
        readings = [reading for reading in readings if reading.tzname() == abbreviation]
        if not readings:
            raise UserError(f"`{typed}`: {abbreviation} is not the time in {zone} on that day.")
    offsets = {reading.utcoffset() or timedelta() for reading in readings}
    if len(offsets) > 1:
        raise UserError(
            f"`{typed}` comes twice or never in {zone}, where the clocks change that night. "
            "Add its offset from UTC, such as +01:00."
        )
    # A fixed offset keeps later sums and differences in elapsed time.
    return moment.replace(tzinfo=timezone(offsets.pop()))


def _read(text: str) -> tuple[datetime, str | None, bool]:
    """The one reading of `text`, the zone's abbreviation in it, and whether it gives a time."""
    from dateutil import parser

    abbreviations: list[str | None] = []

    def offset_only(name: str | None, offset: int | None) -> tzinfo | None:
        abbreviations.append(name)
        return None if offset is None else timezone(timedelta(seconds=offset))

    # dateutil would read UTC+2 as two hours behind UTC, as POSIX does.
    plain = re.sub(r"(?:UTC|GMT) ?(?=[+-])", "", text, flags=re.IGNORECASE)
    orders = [(False, False), (True, False), (False, True)]
    if re.match(r"\D*\d{4}(?:[-/. ]+\d\d?[-/. ]|\d{4})", plain):
        orders = [(False, True)]  # nobody writes year, day, month
    readings: dict[datetime, bool] = {}
    for dayfirst, yearfirst in orders if len(plain) <= 100 else ():
        try:
            one, other = (
                parser.parse(
                    plain, default=f, dayfirst=dayfirst, yearfirst=yearfirst, tzinfos=offset_only
                )
                for f in FILLERS
            )
        except (ValueError, OverflowError):
            continue
        if one.date() == other.date() and one.year in PLAUSIBLE_YEARS:
            readings[one] = one.hour == other.hour
    if not readings:
        raise UserError(f"`{text[:100]}` is not a day, month and year. Write it like {EXAMPLE}.")
    if len(readings) > 1:
        days = " or ".join(f"{day.day} {day:%B %Y}" for day in sorted(readings))
        raise UserError(
            f"`{text}` could mean {days}. Write it like {EXAMPLE}; in a spreadsheet, first format "
            "the column as text."
        )
    moment, timed = readings.popitem()
    weekday = WEEKDAY.search(text)
    if weekday and weekday[1].lower() != WEEKDAYS[moment.weekday()]:
        raise UserError(f"`{text}`: that date is a {moment:%A}.")
    return moment, abbreviations[-1], timed


def parse_duration(text: str) -> timedelta:
    """A length of time with its units, such as `15 minutes`, `1.5 days` or `1h 30m`."""
    plain = " ".join(text.lower().split()).removeprefix("+")[:100]
    spans = SPAN.findall(plain)
    if plain != "0" and (
        not spans or SPAN.sub("", plain) or any(u not in SECONDS for _, u in spans)
    ):
        raise UserError(f"`{text[:100]}` is not a length of time, such as 15 minutes or 2 days.")
    seconds = sum(float(count.replace(",", ".")) * SECONDS[unit] for count, unit in spans)
    if seconds > 3660 * SECONDS["day"]:
        raise UserError(f"`{text[:100]}` is longer than ten years.")
    return timedelta(seconds=seconds)


def say_duration(length: timedelta) -> str:
    """A length of time in its two largest units, such as `2 days 3 hours`."""
    left = round(length.total_seconds())
    words: list[str] = []
    for unit in ("day", "hour", "minute", "second"):
        count, left = divmod(left, SECONDS[unit])
        if count or words:
            words.append(counted(count, unit) if count else "")
    return " ".join(words[:2]).strip() or "0 seconds"
