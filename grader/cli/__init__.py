"""The `grade` command. Each subcommand is the module of its name, loaded only when it is used."""

import gc
import io
import os
import sys
from importlib import import_module
from typing import Any

import click

from grader.support.errors import UserError, nearest, plugin_fault

COMMANDS = (
    "init",
    "list",
    "check",
    "generate",
    "batch",
    "mark",
    "replay",
    "quiz",
    "serve",
    "export",
)
_ONE_FILE = "file"


class _Refusal(click.ClickException):
    exit_code = 2


class _Grade(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return [_ONE_FILE, *COMMANDS]

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in self.list_commands(ctx):
            return None
        command: click.Command = import_module(f"grader.cli.{cmd_name}").command
        command.name = cmd_name
        return command

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        if args and args[0] not in (*self.list_commands(ctx), "-h", "--help", "--version"):
            meant = nearest(args[0], COMMANDS) if args[0].isalpha() else None
            if meant and not ctx.resilient_parsing:
                ctx.fail(f"There is no command `{args[0]}`. Did you mean `{meant}`?")
            args = [_ONE_FILE, *args]
        return super().parse_args(ctx, args)

    def shell_complete(self, ctx: click.Context, incomplete: str) -> list[Any]:
        """Commands where one fits what is typed, and otherwise the name of a file to grade."""
        files = click.Path().shell_complete(ctx, click.Argument(["file"]), incomplete)
        return super().shell_complete(ctx, incomplete) or files

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except UserError as error:
            raise _Refusal(str(error)) from error
        except BrokenPipeError:
            raise  # click ends quietly
        except OSError as error:
            subject = f"{error.filename}: " if error.filename else ""
            raise _Refusal(f"{subject}{error.strerror or error}.") from error
        except Exception as error:
            if fault := plugin_fault(error):
                raise _Refusal(fault) from error
            raise


@click.group(
    cls=_Grade,
    subcommand_metavar="FILE | COMMAND [ARGS]...",
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
    epilog="""\b
Examples:
  grade submission.py
  grade quiz
  grade generate least-squares --count 30 --out hw1
  grade batch submissions.zip --release hw1 --out hw1-grades""",
)
@click.version_option(package_name="orthograde", message="Orthograde %(version)s")
def grade() -> None:
    """Issue, practise and grade exercises in applied linear algebra."""


def main() -> None:
    # Feedback holds signs such as ᵀ and ‖, which a Windows pipe's default encoding lacks.
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace")
    # Worker processes would otherwise import a `random.py` that lies in the current folder.
    os.environ["PYTHONSAFEPATH"] = "1"
    # The matrices are small, and idle threads would spin on cores that workers need.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    gc.set_threshold(500_000)  # imports and grading make many objects, and few cycles
    try:
        grade(prog_name="grade")
    finally:
        gc.freeze()  # spares the last collections, as the process ends
