"""Which attempt counts, and what its lateness costs.

A time comes from the platform or from assign.csv. The date of a file is never used: copying,
unzipping and the student's own clock all change it.
"""

from collections.abc import Sequence
from datetime import datetime, timedelta

from grader.batch.decisions import ASSIGN, EXTENSIONS, POLICY, WAIVED, Decisions
from grader.batch.history import History, Receipt, in_order
from grader.batch.policy import Policy
from grader.gradebook.settling import Amount, Lateness
from grader.platforms.registry import PLATFORMS
from grader.support.dates import parse_time, say_duration
from grader.support.errors import UserError


def counting(history: History, decisions: Decisions) -> Sequence[Receipt]:
    """The attempt that counts or, where the best one does, all that compete."""
    attempts = history.standing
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
    policy, extension = decisions.policy, decisions.extensions.get(student, timedelta())
    # The same bytes, sent again, are as early as their first copy.
    copies = [
        each
        for each in history.seen
        if each.content == attempt.content
        and (each == attempt or not attempt.time or not history.has_old_time(each))
    ]
    flagged = attempt.late and not any(each.late is False for each in copies)
    if extension == WAIVED:
        return Lateness()
    if policy.deadline is None:
        return Lateness("Canvas marks this as late" if flagged else "")

    stated = _stated_time(attempt, decisions)
    times = [time for each in copies if (time := _time_of(each, decisions))]
    if attempt.late is not None and not flagged and not stated:
        return Lateness()
    if times:
        delay = min(times) - policy.deadline - extension
        return _charged(delay, policy) if delay > policy.grace else Lateness()
    if not flagged:
        return Lateness(untimed=True)
    if policy.penalty is None and policy.cutoff is None:
        return Lateness("" if extension else "Canvas marks this as late")
    if policy.period or policy.grace or extension or policy.cutoff is not None:
        return Lateness(
            doubt=f"Canvas marks `{attempt.source}` as late, and does not say how late. Give the "
            f"time under `handed_in` in {ASSIGN}, or waive the penalty in {EXTENSIONS}."
        )
    return _penalised("Canvas marks this as late", 1, policy)


def _charged(delay: timedelta, policy: Policy) -> Lateness:
    description = f"Receipt in {say_duration(delay)} late"
    if policy.cutoff is not None and delay > policy.cutoff:
        return Lateness(f"{description}, which is past the cut-off", Amount(share=1))
    return _penalised(description, -(-delay // policy.period) if policy.period else 1, policy)


def _penalised(description: str, periods: int, policy: Policy) -> Lateness:
    rate = policy.penalty or Amount()
    penalty = Amount(rate.share * periods, rate.points * periods)
    return Lateness(description, penalty, policy.max_penalty, policy.penalty_of == "score")


def _stated_time(attempt: Receipt, decisions: Decisions) -> datetime | None:
    row = decisions.placements.get(attempt.source)
    return row.handed_in if row else None


def _time_of(attempt: Receipt, decisions: Decisions) -> datetime | None:
    if stated := _stated_time(attempt, decisions):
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
