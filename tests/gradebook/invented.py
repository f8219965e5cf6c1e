"""Invented students, who answer by their skill and slip as people do."""

import numpy as np

from grader.answers import is_numeric
from grader.marking.rubric import as_answer


def slipped(key, rng):
    """A wrong answer much like the key, which is the kind most likely to be another's key."""
    value = np.array(as_answer(key), dtype=float)
    noise = np.array([rng.choice([-3, -2, -1, 0, 1, 2, 3]) for _ in range(value.size)])
    return value + noise.reshape(value.shape)


def answers(release, student, rng, skill):
    """The text of a submission. `skill` is the chance of getting a part right."""
    problem_set, lines = release.students[student], []
    for problem in problem_set.problems:
        if problem.type == "code":
            continue
        for name, part in release.catalog.rubric(problem, problem_set).parts.items():
            value = part.key
            if rng.random() > skill:
                known = [mistake.value for mistake in part.mistakes()]
                if known and rng.random() < 0.5:
                    value = known[0] if rng.random() < 0.6 else rng.choice(known)
                elif is_numeric(value) and np.size(value) and rng.random() < 0.9:
                    value = slipped(value, rng)
                else:
                    continue
            lines.append(f"{problem.part_id(name)} = {part.kind.source(value)}\n")
    return "".join(lines)
