"""policy.yaml: the deadline, what lateness costs, and which of several attempts counts."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta, tzinfo
from pathlib import Path
from typing import Any, Literal, TypeVar

import yaml

from grader.gradebook.settling import Amount
from grader.support.dates import parse_duration, parse_time, parse_zone
from grader.support.errors import UserError, suggest
from grader.support.files import MEGABYTE, read_text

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
KEYS = re.findall(r"^# (\w+):", TEMPLATE, re.MULTILINE)
AMOUNT = re.compile(
    r"(?P<number>\d{1,6}(?:\.\d+|,\d\d?)?) ?(?:(?P<percent>%|percent)|points?|pts?|marks?)"
    r"(?: ?(?:/|per |an? |each |every ) ?(?P<period>.+))?"
)


@dataclass(frozen=True)
class Policy:
    zone: tzinfo | None = None
    deadline: datetime | None = None
    grace: timedelta = timedelta()
    penalty: Amount | None = None
    period: timedelta | None = None  # the penalty is charged for each one that has begun
    penalty_of: Literal["maximum", "score"] = "maximum"
    max_penalty: Amount | None = None
    cutoff: timedelta | None = None  # counted from the student's own deadline
    attempt: Literal["last", "first", "best"] = "last"


def read_policy(path: Path) -> Policy:
    settings = _settings(path) if path.exists() else {}

    def setting(key: str, parse: Callable[[str], T]) -> T | None:
        if key not in settings:
            return None
        line, text = settings[key]
        try:
            return parse(text)
        except UserError as error:
            raise UserError(f"{path}, line {line}: {error}") from error

    for key, needed in [
        *((key, "deadline") for key in ("grace", "late_penalty", "cutoff")),
        *((key, "late_penalty") for key in ("penalty_of", "max_penalty")),
    ]:
        if key in settings and needed not in settings:
            raise UserError(f"{path}, line {settings[key][0]}: `{key}` needs a `{needed}`.")
    zone = setting("time_zone", parse_zone)
    deadline = setting("deadline", lambda text: parse_time(text, zone, deadline=True))
    penalty, period = setting("late_penalty", _rate) or (None, None)
    return Policy(
        zone=zone,
        deadline=deadline,
        grace=setting("grace", parse_duration) or timedelta(),
        penalty=penalty,
        period=period,
        penalty_of=setting("penalty_of", _one_of("maximum", "score")) or "maximum",
        max_penalty=setting("max_penalty", _flat),
        cutoff=setting("cutoff", lambda text: parse_extension(text, deadline, zone)),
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


def _settings(path: Path) -> dict[str, tuple[int, str]]:
    """Each key's line and its value as typed, which YAML's own types would misread."""
    try:
        root = yaml.compose(read_text(path, MEGABYTE // 16).replace("\xa0", " "), yaml.BaseLoader)
    except (yaml.YAMLError, RecursionError) as error:
        mark = getattr(error, "problem_mark", None)
        where = f"{path}, line {mark.line + 1}" if mark else path
        raise UserError(f"{where}: write each setting as `key: value`.") from error
    if root is not None and not isinstance(root, yaml.MappingNode):
        raise UserError(f"{path}: write each setting as `key: value`.")
    settings: dict[str, tuple[int, str]] = {}
    for name, value in root.value if root else ():
        line = name.start_mark.line + 1
        if not (isinstance(name, yaml.ScalarNode) and isinstance(value, yaml.ScalarNode)):
            raise UserError(f"{path}, line {line}: write each setting as `key: value`.")
        key = re.sub("[ -]", "_", name.value.lower()).replace("timezone", "time_zone")
        if key not in KEYS:
            raise UserError(
                f"{path}, line {line}: unknown key `{name.value}`. {suggest(key, KEYS)}"
            )
        if key in settings:
            raise UserError(
                f"{path}, line {line}: `{key}` is already set on line {settings[key][0]}."
            )
        if not value.value.strip():
            raise UserError(f"{path}, line {line}: `{key}` has no value. Give one, or remove it.")
        settings[key] = line, value.value.strip()
    return settings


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
