"""`grade check SPEC`"""

from typing import TYPE_CHECKING

import click

from grader.cli.options import spec_argument

if TYPE_CHECKING:
    from grader.spec.findings import Findings

_MOST_FAULTS_SHOWN = 8


@click.command(epilog="\b\nExample:\n  grade check hw3.yaml --variants 500")
@spec_argument()
@click.option(
    "--variants",
    type=click.IntRange(1, 100_000),
    default=200,
    show_default=True,
    help="How many of each problem to try.",
)
@click.option("--seed", default="check", help="Try other draws.")
@click.option(
    "--mistakes", is_flag=True, help="List each named mistake, and how often it is caught."
)
@click.option("--jobs", type=click.IntRange(1), help="Processes to use. By default, one a core.")
def command(spec: str, variants: int, seed: str, mistakes: bool, jobs: int | None) -> None:
    """Try a spec before students see it.

    Shows that the key earns full marks and each named mistake is caught, how many variants are
    distinct, how large the numbers get, and what a guess earns. Exits with status 1 on a fault.
    """
    from grader.spec.audit import audit
    from grader.spec.loader import load_spec
    from grader.support.parallel import cores

    faulty = []
    for found in audit(load_spec(spec), variants, seed, jobs or cores()):
        problem = found.problem
        kind = problem.type if problem.definition else problem.given.get("function", problem.type)
        click.echo(f"{click.style(problem.id, bold=True)} ({kind}): {'; '.join(_facts(found))}")
        for name, count in sorted(found.tried.items()) if mistakes else ():
            click.echo(f"    {name}: caught in {found.caught[name]} of {count}")
        for fault, count in found.faults.most_common(_MOST_FAULTS_SHOWN):
            first, *rest = fault.splitlines()
            times = f" (×{count})" if count > 1 else ""
            click.secho("\n".join([f"  FAULT  {first}{times}", *rest]), fg="red")
        if found.faults:
            faulty.append(problem.id)
    if faulty:
        click.secho(f"Faults in: {', '.join(faulty)}.", fg="red", bold=True)
        raise SystemExit(1)
    click.secho("No faults. Every key earns full marks.", fg="green", bold=True)


def _facts(found: "Findings") -> list[str]:
    facts = ["faulty" if found.faults else "ok"]
    if found.variants > 1:
        facts.append(f"{found.distinct} distinct in {found.variants}")
    if found.largest_given:
        facts.append(f"givens up to {found.largest_given:g}")
    if denominator := found.largest_denominator:
        size = f"{denominator:,}" if denominator < 10**9 else "a computer's size"
        facts.append(f"denominators up to {size}" if denominator > 1 else "whole answers")
    if found.blind_guess is not None:
        copied = "" if found.neighbour is None else f", a copy {found.neighbour:.0%}"
        facts.append(f"a guess earns {found.blind_guess:.0%}{copied}")
    if found.written:
        facts.append(f"{found.written} marked by hand")
    return facts
