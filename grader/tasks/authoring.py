"""The short way for an author to write a code task."""

from collections.abc import Callable, Mapping, Sequence
from inspect import cleandoc
from random import Random
from typing import Any

from grader.tasks.base import CodeTask, Mistake
from grader.tasks.checks import Function

_WORDING = """
{%% block title %%}The function %(name)s{%% endblock %%}
{%% block statement %%}
%(statement)s
{%% if options.forbid %%}

Do not use `{{ options.forbid | join("`, `") }}`.
{%% endif %%}
{%% endblock %%}
{%% block hints %%}%(hints)s{%% endblock %%}
{%% block solution %%}
```python
{{ model }}```
{%% endblock %%}
"""


def code_task(
    cases: Callable[[Random], Mapping[str, Sequence[Any]]],
    mistakes: Sequence[Mistake] = (),
    hints: Sequence[str] = (),
) -> Callable[[Function], CodeTask]:
    """Make a task of a model answer. Its docstring is the statement, in Markdown with TeX."""

    def task_of(function: Function) -> CodeTask:
        name, statement = function.__name__, cleandoc(function.__doc__ or "")
        if not statement:
            raise ValueError(f"`{name}` needs a docstring, which is the task's statement")
        texts = {"statement": statement, "hints": "\n\n".join(hints)}
        # TeX is full of braces, so the author's words are not read as a template.
        verbatim = {key: f"{{% raw %}}{text}{{% endraw %}}\n" for key, text in texts.items()}
        members = {
            "methods": (function,),
            "mistakes": tuple(mistakes),
            "summary": statement.splitlines()[0],
            "wording": _WORDING % {"name": name, **verbatim},
            "cases": lambda self, options, rng: cases(rng),
        }
        task: CodeTask = type(name, (CodeTask,), members)()
        return task

    return task_of
