"""Whose attempt is this? Only the platform and the roster say, and no doubt is guessed at."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from typing import NamedTuple

from grader.batch.layouts import Attempt, Person
from grader.batch.worksheet import IDENTIFIER, Worksheet
from grader.platforms.roster import Student, cells_of, folder_name, platform_of
from grader.support.tables import header_key

SUFFIX = re.compile(r"(\.tar\.gz|\.(py|ipynb)\.(txt|json)|\.\w+)$", re.IGNORECASE)
NOBODY: frozenset[str] = frozenset()


class Match(NamedTuple):
    students: tuple[str, ...] = ()  # several for a group; none when in doubt
    doubt: str = ""
    suspects: frozenset[str] = NOBODY  # whose it might be
    by_name: bool = False


class Directory:
    """The roster, looked up by each thing that a platform may know a student by."""

    def __init__(self, students: Sequence[Student]) -> None:
        self._students = students
        self._by_id = {
            spelling.casefold(): student.id
            for spell in (str, folder_name)
            for student in students
            for spelling in [spell(student.id)]
        }

    def named_by_hand(self, name: str) -> str | None:
        """The student whose id is this file's or folder's name."""
        folded = name.casefold()
        return self._by_id.get(folded) or self._by_id.get(SUFFIX.sub("", folded))

    def called(self, name: str) -> frozenset[str]:
        return frozenset(self._by_name.get(header_key(name), ()))

    def known_as(self, identifier: str) -> frozenset[str]:
        return frozenset(self._by_identifier.get(identifier.casefold(), ()))

    @cached_property
    def _by_name(self) -> Mapping[str, set[str]]:
        index = defaultdict(set)
        for student in self._students:
            # "Ann Roe", "Roe, Ann" and Canvas's "roeann" are rotations of the same words.
            words = [key for key in map(header_key, re.split(r"[\s,]+", student.name)[:12]) if key]
            for start in range(len(words)):
                index["".join(words[start:] + words[:start])].add(student.id)
        return index

    @cached_property
    def _by_identifier(self) -> Mapping[str, set[str]]:
        index = defaultdict(set)
        for student in self._students:
            # Canvas's own number means nothing anywhere else.
            internal = self._canvas_id(student)
            for value in {student.id, *cells_of(student.columns, "id", "login", "email")}:
                if value != internal:
                    index[value.casefold()].add(student.id)
        return index

    @cached_property
    def _by_participant(self) -> Mapping[str, str]:
        return {
            found[2]: student.id
            for student in self._students
            for cell in cells_of(student.columns, "participant")
            if (found := IDENTIFIER.fullmatch(cell)) and " " in cell
        }

    @cached_property
    def _canvas_headers(self) -> set[str]:
        layouts = {tuple(student.columns) for student in self._students}
        return {
            header
            for headers in layouts
            for header in headers
            if header_key(header) == "id" and platform_of(headers) == "canvas"
        }

    def _canvas_id(self, student: Student) -> str:
        return next(filter(None, map(student.columns.get, self._canvas_headers)), "")

    @cached_property
    def _has_addresses(self) -> bool:
        return any("@" in identifier for identifier in self._by_identifier)

    def match(self, attempts: Sequence[Attempt], worksheet: Worksheet | None) -> list[Match]:
        uploads = [attempt for attempt in attempts if attempt.origin == "canvas"]
        canvas = self._match_canvas(uploads, stray=2 * len(uploads) <= len(attempts))
        matches = [
            next(canvas) if attempt.origin == "canvas" else self._match_one(attempt, worksheet)
            for attempt in attempts
        ]
        accounts = defaultdict(set)
        for attempt, match in zip(attempts, matches, strict=True):
            for student in match.students if attempt.origin else ():
                accounts[student, attempt.origin].add(attempt.key)
        shared = "Two accounts on the platform have this name."
        return [
            Match((), shared, frozenset(match.students))
            if match.by_name and len(accounts[match.students[0], attempt.origin]) > 1
            else match
            for attempt, match in zip(attempts, matches, strict=True)
        ]

    def _match_one(self, attempt: Attempt, worksheet: Worksheet | None) -> Match:
        if attempt.origin is None:
            return self._match_by_hand(attempt.key)
        if attempt.origin == "moodle":
            return self._match_moodle(attempt, worksheet)
        if not attempt.people:
            return Match((), "The download has no submission_metadata.yml that lists it.")
        # On Gradescope, students choose their own names.
        names = attempt.origin != "gradescope"
        matches = [self.match_person(person, names=names) for person in attempt.people]
        if len(matches) == 1:
            return matches[0]
        members = tuple(dict.fromkeys(student for match in matches for student in match.students))
        if all(match.students for match in matches):
            return Match(members)
        suspects = NOBODY.union(members, *(match.suspects for match in matches))
        return Match((), "Not all of this group are on the roster.", suspects)

    def _match_by_hand(self, name: str) -> Match:
        if student := self.named_by_hand(name):
            return Match((student,))
        stem = SUFFIX.sub("", name)
        known = self.known_as(name) or self.known_as(stem)
        if len(known) == 1 and not stem.isdigit():
            return Match(tuple(known))
        pieces = {*re.split(r"[\s_\-().]+", stem), *re.split(r"[\s_()]+", stem)}
        # The 1 of "hw (1).py" does not point at the student whose id is 1.
        words = {piece.casefold() for piece in pieces if len(piece) > 2 or piece.isalpha()}
        inside = {self._by_id[word] for word in words & self._by_id.keys()}
        return Match((), "Its name is no student's id.", known | self.called(stem) | inside)

    def _match_moodle(self, attempt: Attempt, worksheet: Worksheet | None) -> Match:
        """The number in the name is a participant's, which only the worksheet explains."""
        name = attempt.people[0].name
        row = worksheet.participants.get(attempt.key) if worksheet else None
        if worksheet and not row:
            return Match((), "The grading worksheet does not list it.", self.called(name))
        # A worksheet may have been the roster. No other assignment has the same numbers.
        listed = self._by_participant.get(attempt.key)
        if listed and listed in (self.called(name) or {listed}):
            return Match((listed,))
        if row is None:
            match = self._match_name(name)
            advice = " Give Moodle's grading worksheet with --worksheet."
            return match._replace(doubt=match.doubt and match.doubt + advice)
        known = {header_key(text) for text in (row.person.name, row.word)}
        if row.person.name and header_key(name) not in known:
            doubt = "The grading worksheet gives its number to someone else."
            return Match((), doubt, self.called(name))
        return self.match_person(row.person._replace(name=row.person.name or name))

    def match_person(self, person: Person, *, names: bool = True) -> Match:
        known = {text: found for text in person.ids if (found := self.known_as(text))}
        students, namesakes = NOBODY.union(*known.values()), self.called(person.name)
        if len(students) > 1:
            return Match((), "Its ids fit more than one student.", students)
        if students and namesakes and not students <= namesakes and all(map(str.isdigit, known)):
            return Match((), "Its number and its name are two students'.", students | namesakes)
        if students:
            return Match(tuple(students))
        other_address = self._has_addresses and any("@" in text for text in person.ids)
        if names and person.name and not other_address:
            return self._match_name(person.name)
        return Match((), "The roster has no such id, login or address.", namesakes)

    def _match_name(self, name: str) -> Match:
        namesakes = self.called(name)
        if len(namesakes) == 1:
            return Match(tuple(namesakes), by_name=True)
        many = "More than one student has this name."
        return Match((), many if namesakes else "The roster has no such name.", namesakes)

    def _match_canvas(self, attempts: Sequence[Attempt], stray: bool) -> Iterator[Match]:
        """`stray`: these are a few among other files, and may be names like hw_3_2_final.py."""
        exported = {self._canvas_id(student): student.id for student in self._students}
        exported.pop("", None)

        def by_number(attempt: Attempt) -> Match:
            namesakes = self.called(attempt.people[0].name)
            student = (exported or self._by_id).get(attempt.key)
            if student is None:
                return Match((), f"The roster has no Canvas id {attempt.key}.", namesakes)
            if not exported and namesakes and student not in namesakes:
                return Match(
                    (), "Its number and its name are two students'.", namesakes | {student}
                )
            if stray and student not in namesakes:
                return Match((), "Its name is no student's id.", namesakes | {student})
            return Match((student,))

        def by_name(attempt: Attempt) -> Match:
            match = self._match_name(attempt.people[0].name)
            advice = " A roster exported from Canvas would settle it."
            return match._replace(doubt=match.doubt and match.doubt + advice)

        # A plain roster's ids may be Canvas's, or another kind of number that agrees by chance.
        fitting = _accounts(attempt for attempt in attempts if by_number(attempt).students)
        named = _accounts(attempt for attempt in attempts if by_name(attempt).students)
        numbered = bool(exported) or (len(fitting) > 0 and 2 * len(fitting) >= len(named))
        for attempt in attempts:
            yield by_number(attempt) if numbered else by_name(attempt)


def _accounts(attempts: Iterable[Attempt]) -> set[str]:
    return {attempt.key for attempt in attempts}
