"""policy.yaml: the deadline, what lateness costs, and which of several attempts counts."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta, tzinfo
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, TypeVar

from grader.gradebook.settling import Amount
from grader.support.dates import parse_duration, parse_time, parse_zone, zone_named_in
from grader.support.errors import UserError, suggest
from grader.support.files import MEGABYTE, read_text

if TYPE_CHECKING:
    from grader.model.document import Document

T = TypeVar("T")

TEMPLATE = """\
# Rules for this assignment. Remove the # from the lines that you need.
# time_zone: America/New_York    # also the zone of the times in the platform's download
# deadline: 2027-03-01 23:59
# grace: 15 minutes
# late_penalty: 10% per day      # or: 2 points per hour, or a flat 20%
# penalty_of: maximum            # or: score
# max_penalty: 50%
# cutoff: 5 days                 # work that is later than this scores 0
# attempt: last                  # or: first, best
"""
# Each key, and the one that it cannot do without.
KEYS = {
    "time_zone": None,
    "deadline": None,
    "grace": "deadline",
    "late_penalty": "deadline",
    "penalty_of": "late_penalty",
    "max_penalty": "late_penalty",
    "cutoff": "deadline",
    "attempt": None,
}
AMOUNT = re.compile(
    r"(?P<number>\d{1,6}(?:\.\d+|,\d\d?)?) ?(?:(?P<percent>%|percent)|points?|pts?|marks?)"
    r"(?: ?(?:/|per |an? |each |every ) ?(?P<period>.+))?"
)


@dataclass(frozen=True)
class Policy:
    zone: tzinfo | None = None
    clock: tzinfo | None = None  # by which days are counted: that zone, or the deadline's own
    deadline: datetime | None = None
    grace: timedelta = timedelta()
    penalty: Amount | None = None
    period: timedelta | None = None  # the penalty is charged for each one that has begun
    penalty_of: Literal["maximum", "score"] = "maximum"
    max_penalty: Amount | None = None
    cutoff: timedelta | None = None  # counted from the student's own deadline
    attempt: Literal["last", "first", "best"] = "last"


def read_policy(path: Path) -> Policy:
    text = read_text(path, MEGABYTE // 16) if path.exists() else TEMPLATE
    if text == TEMPLATE:
        return Policy()
    from grader.model.document import Document

    document = Document(text.replace("\xa0", " "), str(path))
    written = _keys_as_written(document)

    def setting(key: str, parse: Callable[[str], T]) -> T | None:
        if key not in written:
            return None
        try:
            return parse(document.data[written[key]].strip())
        except UserError as error:
            raise document.error((written[key],), str(error)) from error

    zone = setting("time_zone", parse_zone)
    deadline = setting("deadline", lambda text: parse_time(text, zone, deadline=True))
    clock = setting("deadline", zone_named_in) or zone
    penalty, period = setting("late_penalty", _rate) or (None, None)
    return Policy(
        zone=zone,
        clock=clock,
        deadline=deadline,
        grace=setting("grace", parse_duration) or timedelta(),
        penalty=penalty,
        period=period,
        penalty_of=setting("penalty_of", _one_of("maximum", "score")) or "maximum",
        max_penalty=setting("max_penalty", _flat),
        cutoff=setting("cutoff", lambda text: parse_extension(text, deadline, zone or clock)),
        attempt=setting("attempt", _one_of("last", "first", "best")) or "last",
    )


def parse_extension(text: str, deadline: datetime | None, zone: tzinfo | None) -> timedelta:
    """How far past the deadline a date, or a length of time, reaches."""
    if deadline is None:
        raise UserError("policy.yaml has no `deadline` to extend.")
    try:
        length = parse_duration(text)
    except UserError:
        if len(re.findall(r"\d", text)) < 3:  # too few digits for a date
            raise
        length = parse_time(text, zone, deadline=True) - deadline
    else:
        if zone and not length % timedelta(days=1):  # the day that the clocks go back is longer
            length = max(length, deadline.astimezone(zone) + length - deadline.astimezone(UTC))
    if length < timedelta():
        raise UserError(f"`{text}` is before the deadline.")
    return length


def _keys_as_written(document: "Document") -> dict[str, str]:
    if not isinstance(document.data or {}, dict):
        raise document.error((), "write each setting as `key: value`.")
    written: dict[str, str] = {}
    for name, value in (document.data or {}).items():
        key = re.sub("[ -]", "_", name.lower()).replace("timezone", "time_zone")
        if key not in KEYS:
            raise document.error((name,), f"unknown key `{name}`. {suggest(key, KEYS)}")
        if written.setdefault(key, name) != name:
            raise document.error((name,), f"`{key}` is already set, as `{written[key]}`.")
        if not isinstance(value, str) or not value.strip():
            raise document.error((name,), f"`{key}` has no value, or several. Give it one.")
    for key, name in written.items():
        if (needed := KEYS[key]) and needed not in written:
            raise document.error((name,), f"`{key}` needs a `{needed}`.")
    return written


def _rate(text: str) -> tuple[Amount, timedelta | None]:
    match = AMOUNT.fullmatch(" ".join(text.lower().split()))
    if not match:
        raise UserError(f"`{text}` is not a penalty such as 20%, 10% per day or 2 points per hour.")
    number = float(match["number"].replace(",", "."))
    if match["percent"] and number > 100:
        raise UserError(f"`{text}` is more than 100%.")
    amount = Amount(share=number / 100) if match["percent"] else Amount(points=number)
    if not match["period"]:
        return amount, None
    period = parse_duration(re.sub(r"^(?=\D)", "1 ", match["period"]))
    if not period:
        raise UserError(f"`{text}` has a period of no length.")
    return amount, period


def _flat(text: str) -> Amount:
    amount, period = _rate(text)
    if period:
        raise UserError(f"`{text}` should be one amount, such as 50% or 5 points.")
    return amount


def _one_of(*words: str) -> Callable[[str], Any]:
    def parse(text: str) -> str:
        if text.lower() not in words:
            raise UserError(f"`{text}` is not a choice here. {suggest(text, words)}")
        return text.lower()

    return parse
