"""Whose attempt is this? Only the platform and the roster say, and no doubt is guessed at."""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import NamedTuple

from grader.platforms.roster import Student, cells_of, folder_name
from grader.platforms.uploads import Person
from grader.support.tables import header_key

SUFFIX = re.compile(r"(\.tar\.(gz|bz2|xz)|\.(py|ipynb)\.(txt|json)|\.\w+)$", re.IGNORECASE)
NOBODY: frozenset[str] = frozenset()


class Match(NamedTuple):
    students: tuple[str, ...] = ()  # several for a group; none when in doubt
    doubt: str = ""
    suspects: frozenset[str] = NOBODY  # whose it might be
    by_name: bool = False
    anonymous: bool = False  # it is some student's, and might be anyone's
    has_partners: bool = False  # it is a group's, whose other members are not known


class Directory:
    """The roster, looked up by each thing that a platform may know a student by."""

    def __init__(self, students: Sequence[Student], private_ids: Mapping[str, str]) -> None:
        """`private_ids`, by student, are a platform's own numbers, which mean nothing elsewhere."""
        self.students, self._private_ids = students, private_ids
        self.by_private_id = {number: student for student, number in private_ids.items()}
        self._by_id = {
            spell(student.id).casefold(): student.id
            for spell in (str, folder_name)
            for student in students
        }

    def named_by_hand(self, name: str) -> str | None:
        """The student whose id is this file's or folder's name."""
        folded = name.casefold()
        return self._by_id.get(folded) or self._by_id.get(SUFFIX.sub("", folded))

    def called(self, name: str) -> frozenset[str]:
        return frozenset(self._by_name.get(header_key(name), ()))

    def known_as(self, identifier: str) -> frozenset[str]:
        return frozenset(self._by_identifier.get(identifier.casefold(), ()))

    def group_called(self, name: str) -> list[str]:
        return self._by_group.get(header_key(name), [])

    def resembles(self, student: str, name: str) -> bool:
        """Whether `name` has any word of the student's own, or the roster cannot tell."""
        words, key = _words(self._names[student]), header_key(name)
        return not (words and key) or any(word in key for word in words if len(word) > 1)

    @cached_property
    def _names(self) -> Mapping[str, str]:
        return {student.id: student.name for student in self.students}

    @cached_property
    def _by_group(self) -> Mapping[str, list[str]]:
        index = defaultdict(list)
        for student in self.students:
            for cell in cells_of(student.columns, "group"):
                for key in set(map(header_key, [cell, *re.split("[,;]", cell)])) - {""}:
                    index[key].append(student.id)
        return index

    @cached_property
    def _by_name(self) -> Mapping[str, set[str]]:
        index = defaultdict(set)
        for student in self.students:
            # "Ann Roe", "Roe, Ann" and Canvas's "roeann" are rotations of the same words.
            words = _words(student.name)
            for start in range(len(words)):
                index["".join(words[start:] + words[:start])].add(student.id)
        return index

    @cached_property
    def _by_identifier(self) -> Mapping[str, set[str]]:
        index = defaultdict(set)
        for student in self.students:
            for value in {student.id, *cells_of(student.columns, "id", "login", "email")}:
                if value != self._private_ids.get(student.id):
                    index[value.casefold()].add(student.id)
        return index

    @cached_property
    def _has_addresses(self) -> bool:
        return any("@" in identifier for identifier in self._by_identifier)

    def match_group(self, people: Sequence[Person], *, names: bool = True) -> Match:
        matches = [self.match_person(person, names=names) for person in people]
        if len(matches) == 1:
            return matches[0]
        members = tuple(dict.fromkeys(student for match in matches for student in match.students))
        if all(match.students for match in matches):
            return Match(members)
        suspects = NOBODY.union(members, *(match.suspects for match in matches))
        return Match((), "Not all of this group are on the roster.", suspects)

    def match_by_hand(self, name: str) -> Match:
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
            return self.match_name(person.name)
        return Match((), "The roster has no such id, login or address.", namesakes)

    def match_name(self, name: str, advice: str = "") -> Match:
        namesakes = self.called(name)
        if len(namesakes) == 1:
            return Match(tuple(namesakes), by_name=True)
        many, none = "More than one student has this name.", "The roster has no such name."
        return Match((), f"{many if namesakes else none} {advice}".strip(), namesakes)


def _words(name: str) -> list[str]:
    return [key for key in map(header_key, re.split(r"[\s,]+", name)[:12]) if key]
