"""Which edits to a problem's expressions and texts leave its issued variants as they are."""

from collections.abc import Iterator

from msgspec.structs import asdict

from grader.model.problems import Problem


def definition_changes(old: Problem, new: Problem) -> Iterator[tuple[str, bool]]:
    """Each change in words, and whether it is a correction."""
    if old.definition == new.definition:
        return
    if not (old.definition and new.definition):
        yield "it changed between computed data and other data", False
        return
    from grader.questions.definition import Definition
    from grader.questions.source import QuestionSource

    before, after = QuestionSource.of(old.definition), QuestionSource.of(new.definition)
    lets, new_lets = dict(before.let), dict(after.let)
    if before.given or after.given:
        frozen = {*lets, *new_lets}
        if before.given != after.given:
            yield "`given` changed", False
    else:
        issued, edited = Definition(before), Definition(after)
        frozen = {*issued.lets.all_needed(issued.stored), *edited.lets.drawn}
        for name in edited.lets.borrowed.keys() - issued.lets.borrowed.keys():
            yield f"`{name}` was not part of it", False
    for name in lets | new_lets:
        if _squeezed(lets.get(name)) != _squeezed(new_lets.get(name)):
            yield f"`{name}` under `let` changed", name not in frozen
    for key in ("require", "text", "solution"):
        if getattr(before, key) != getattr(after, key):
            yield f"`{key}` changed", True
    if before.public != after.public:
        yield f"students now receive {', '.join(after.public) or 'no data'}", True
    new_parts = dict(after.parts)
    for name, part in before.parts:
        for key, value in asdict(new_parts.get(name, part)).items():
            if value != getattr(part, key):
                yield f"`{key}` of `{name}` changed", True
    if [name for name, _ in before.parts] != list(new_parts):
        yield f"its parts are now {', '.join(new_parts)}", True


def _squeezed(source: object) -> object:
    return source.replace(" ", "") if isinstance(source, str) else source
