"""A student's copy of their problems: enough to check answers, and no way to the keys."""

import hashlib
import re
from functools import lru_cache

import msgspec
from msgspec.structs import replace

from grader.catalog import FAMILIES, Catalog, built_in_types
from grader.judge.judge import PUBLIC_CASES
from grader.model import datafiles
from grader.model.problems import Problem, ProblemSet, Rewording
from grader.sealed.seal import Seal, SealedPart, SealedTask, kind_as_data
from grader.sealed.sealing import seal_part
from grader.sealed.tasks import seal_task
from grader.selfcheck.checking import first_hints
from grader.tasks import NAMES, CodeTask, TaskOptions, Trial
from grader.tasks.rubric import TaskRubric


def for_student(problem_set: ProblemSet, catalog: Catalog) -> ProblemSet:
    """Built-in problems are open, as anyone can work out their keys. All others are sealed."""
    problems, files = [], list(catalog.assets.files)
    for problem in problem_set.problems:
        rubric_type = catalog.type_of(problem)
        given = {k: v for k, v in problem.given.items() if k not in rubric_type.Given.private}
        # An author's wording may hold a solution, or comments that were never meant to be seen.
        public = Problem(
            id=problem.id,
            type=problem.type,
            given=given,
            ask=problem.ask,
            points=problem.points,
            tolerance=problem.tolerance,
            title=problem.title,
            parts={name: _for_a_self_check(part) for name, part in problem.parts.items()},
        )
        if problem_set.self_check == "format" or not _is_built_in(problem, catalog):
            rubric = catalog.rubric(problem, problem_set)
            files += datafiles.files(problem, rubric.data_files)
            sealed = msgspec.to_builtins(seal(problem, problem_set, catalog))
            public = replace(public, points=None, parts={}, sealed=sealed)
            if problem_set.self_check == "format" and not rubric.runs_code:
                public = replace(public, given={})
        problems.append(public)
    version = 2 if any(problem.sealed for problem in problems) else 1
    return replace(problem_set, format=version, files=tuple(files), problems=tuple(problems))


def _for_a_self_check(part: Rewording) -> Rewording:
    first = part.hints and (re.sub(r"(?s)\{#.*?#\}", "", part.hints[0]),)
    return Rewording(hints=first, points=part.points)


def seal(problem: Problem, problem_set: ProblemSet, catalog: Catalog) -> Seal:
    rubric, form_only = catalog.rubric(problem, problem_set), problem_set.self_check == "format"
    outline = catalog.outline(problem)
    forms = [
        SealedPart(
            name=part.name,
            id="" if part.id == problem.part_id(part.name) else part.id,
            weight=part.points,
            kind=kind_as_data(rubric.part(part.name).kind),
            written=part.written,
        )
        for part in outline
    ]
    if isinstance(rubric, TaskRubric):
        task = (
            SealedTask()
            if form_only
            else _sealed_task(rubric.task, rubric.given, problem_set.notation, problem.id)
        )
        return Seal(salt=problem.id, parts=tuple(forms), task=task)
    salt = hashlib.sha256(f"{problem_set.title}\0{problem.id}".encode()).hexdigest()[:16]
    if form_only:
        return Seal(salt=salt, parts=tuple(forms))
    hints = first_hints(problem, problem_set, catalog)
    # One of a few options, from an author's private field, would be given away by two tries.
    hides_options = problem.type not in FAMILIES and rubric.given.private
    parts = [
        form
        if hides_options and rubric.part(form.name).kind.layout.is_choice
        else seal_part(rubric, replace(form, hint=hints.get(form.name, "")), salt)
        for form in forms
    ]
    return Seal(salt=salt, parts=tuple(parts))


@lru_cache(64)  # a whole class shares it
def _sealed_task(task: CodeTask, options: TaskOptions, notation: str, salt: str) -> SealedTask:
    return seal_task(Trial(task, options, PUBLIC_CASES, notation), salt)


def _is_built_in(problem: Problem, catalog: Catalog) -> bool:
    rubric_type = catalog.type_of(problem)
    return problem.type in built_in_types() or (rubric_type.runs_code and rubric_type.name in NAMES)
