"""Which attempt counts, and what its lateness costs.

A time comes from the platform or from assign.csv. The date of a file is never used: copying,
unzipping and the student's own clock all change it.
"""

from contextlib import suppress
from datetime import UTC, datetime, timedelta, timezone
from functools import cache

from grader.batch.decisions import ASSIGN, EXTENSIONS, POLICY, WAIVED, Decisions
from grader.batch.history import History, Receipt, in_order
from grader.batch.policy import Policy
from grader.gradebook.settling import Amount, Lateness
from grader.platforms.registry import PLATFORMS
from grader.support.dates import parse_time, say_duration
from grader.support.errors import UserError

_REMEDY = f"Give the time under `handed_in` in {ASSIGN}, or waive the penalty in {EXTENSIONS}."
_LAST_ZONE = timezone(timedelta(hours=-12))
UNKNOWN = datetime.max.replace(tzinfo=UTC)  # a date that cannot be read may be yet to come


def counting(attempts: list[Receipt], decisions: Decisions) -> list[Receipt]:
    """The attempt that counts or, where the best one does, all that compete."""
    if len(attempts) < 2 or decisions.policy.attempt == "best":
        return attempts
    ranks: list[float] = [each.order or 0 for each in attempts]
    if not in_order(attempts):
        times = [_time_of(each, decisions) for each in attempts]
        if not all(times):
            return attempts
        ranks = [time.timestamp() for time in times if time]
    chosen = max(ranks) if decisions.policy.attempt == "last" else min(ranks)
    return [each for each, rank in zip(attempts, ranks, strict=True) if rank == chosen]


def lateness(attempt: Receipt, history: History, student: str, decisions: Decisions) -> Lateness:
    policy, extension = decisions.policy, _extension(history, student, decisions)
    # The same bytes, sent again, are as early as their first copy.
    same = [each for each in history.seen if each.content == attempt.content]
    copies = [attempt, *(each for each in same if not each.shares_source)]
    flagged = attempt.late and not any(each.late is False for each in copies)
    if extension == WAIVED:
        return Lateness()
    if policy.deadline is None:
        return Lateness("Canvas marks this as late" if flagged else "")

    times = [time for each in copies if (time := _time_of(each, decisions))]
    if attempt.late is not None and not flagged and not decisions.time_for(attempt.source):
        return Lateness()
    if times:
        due = policy.deadline + extension
        if min(times) - due <= policy.grace:
            return Lateness()
        if (policy.penalty or policy.cutoff is not None) and _is_unread(
            history, student, decisions
        ):
            doubt = f"The extension until `{history.extension}` cannot be read."
            return Lateness(doubt=f"{doubt} Give it in {EXTENSIONS}.")
        return _charged(min(times), due, policy)
    if policy.penalty is None and policy.cutoff is None:
        description = "Canvas marks this as late" if flagged and not extension else ""
        return Lateness(description, untimed=not flagged)
    if not flagged:
        return _undated(attempt, same) if attempt.origin else Lateness(untimed=True)
    if policy.period or policy.grace or extension or policy.cutoff is not None:
        doubt = f"Canvas marks `{attempt.source}` as late, and does not say how late."
        return Lateness(doubt=f"{doubt} {_REMEDY}")
    return _penalised("Canvas marks this as late", 1, policy)


def closing_time(history: History, student: str, decisions: Decisions, due: str) -> datetime | None:
    """Until when the student's work can still earn points. `due` is the date on the sheet."""
    policy, extension = decisions.policy, _extension(history, student, decisions)
    if policy.deadline is None:
        texts = filter(None, (due, history.extension))
        return max((_date(text, policy) or UNKNOWN for text in texts), default=None)
    if _is_unread(history, student, decisions):
        return UNKNOWN
    if extension == WAIVED and history.seen:
        extension = timedelta()
    return policy.deadline + extension + max(policy.grace, policy.cutoff or timedelta())


@cache
def _date(text: str, policy: Policy) -> datetime | None:
    with suppress(UserError):
        return parse_time(text, policy.zone or _LAST_ZONE, deadline=True) if text else None
    return None


def _extension(history: History, student: str, decisions: Decisions) -> timedelta:
    """That of extensions.csv, or else the platform's."""
    if student in decisions.extensions:
        return decisions.extensions[student]
    deadline, granted = decisions.policy.deadline, _date(history.extension, decisions.policy)
    return max(granted - deadline, timedelta()) if deadline and granted else timedelta()


def _is_unread(history: History, student: str, decisions: Decisions) -> bool:
    """Whether the platform's extension holds, and is in words that cannot be read."""
    is_granted = bool(history.extension) and student not in decisions.extensions
    return is_granted and not _date(history.extension, decisions.policy)


def _undated(attempt: Receipt, copies: list[Receipt]) -> Lateness:
    doubt = f"The download gives no time that can be read for `{attempt.source}`."
    if attempt.shares_source:
        doubt = f"`{attempt.source}` has no time of its own, so the worksheet is missing"
        if any(each.time for each in copies):
            doubt = f"`{attempt.source}` has the time of other files, so the worksheet is newer"
        doubt += " or older. Download the files and the grading worksheet together."
    return Lateness(doubt=f"{doubt} {_REMEDY}")


def _charged(time: datetime, due: datetime, policy: Policy) -> Lateness:
    delay = time - due
    is_cut_off = policy.cutoff is not None and delay > policy.cutoff
    if policy.clock and not (policy.period or timedelta()) % timedelta(days=1):
        # The day on which the clocks go back is still one day.
        on_the_clock = time.astimezone(policy.clock) - due.astimezone(UTC).astimezone(policy.clock)
        delay = min(delay, on_the_clock) if on_the_clock > timedelta() else delay
    description = f"Handed in {say_duration(delay)} late"
    if is_cut_off:
        return Lateness(f"{description}, which is past the cut-off", Amount(share=1))
    return _penalised(description, -(-delay // policy.period) if policy.period else 1, policy)


def _penalised(description: str, periods: int, policy: Policy) -> Lateness:
    rate = policy.penalty or Amount()
    penalty = Amount(rate.share * periods, rate.points * periods)
    return Lateness(description, penalty, policy.max_penalty, policy.penalty_of == "score")


def _time_of(attempt: Receipt, decisions: Decisions) -> datetime | None:
    if stated := decisions.time_for(attempt.source):
        return stated
    if not attempt.time:
        return None
    is_zoned = attempt.origin and PLATFORMS[attempt.origin].has_zoned_times
    if decisions.policy.deadline and not (decisions.policy.zone or is_zoned):
        raise UserError(f"The download's times have no time zone. Set `time_zone` in {POLICY}.")
    try:
        # Deadlines are set in whole seconds, so a fraction of one is not late.
        return parse_time(attempt.time, decisions.policy.zone).replace(microsecond=0)
    except UserError:
        return None
