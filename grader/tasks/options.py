"""What a spec may say about a code task."""

from typing import Annotated

from msgspec import Meta

from grader.generators import base


class TaskOptions(base.BaseGiven, frozen=True, kw_only=True, eq=True, omit_defaults=False):
    function: Annotated[str, Meta(max_length=100, description="The function to write.")]
    time_limit: Annotated[
        float, Meta(gt=0, le=600, description="CPU seconds for all of the task's calls together.")
    ] = 2.0
    forbid: Annotated[
        tuple[Annotated[str, Meta(max_length=200)], ...],
        Meta(
            max_length=100,
            description="Functions or modules that may not be used, such as numpy.linalg.lstsq.",
        ),
    ] = ()
    dependent_columns: Annotated[
        bool, Meta(description="Add matrices whose columns are dependent.")
    ] = False
    ill_conditioned: Annotated[
        bool, Meta(description="Add matrices on which the normal equations lose their accuracy.")
    ] = False
    unsymmetric: Annotated[bool, Meta(description="Add matrices Q that are not symmetric.")] = False
    boundary: Annotated[
        bool, Meta(description="false: drop the cases that test for rounding at the boundary.")
    ] = True


# The options that change a task's cases, each with its default.
SWITCHES = {
    "dependent_columns": False,
    "ill_conditioned": False,
    "unsymmetric": False,
    "boundary": True,
}
