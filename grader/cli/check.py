"""`grade check SPEC`"""

from typing import TYPE_CHECKING

import click

from grader.cli.options import spec_argument
from grader.cli.progress import progress

if TYPE_CHECKING:
    from grader.spec.audit import Findings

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
def command(spec: str, variants: int, seed: str) -> None:
    """Try a spec before students see it.

    Shows that the key earns full marks and each named mistake is caught, how many variants are
    distinct, how large the numbers get, and what a guess earns. Exits with status 1 on a fault.
    """
    from grader.spec.audit import audit
    from grader.spec.loader import load_spec

    loaded = load_spec(spec)
    with progress("Checking", len(loaded.entries)) as advance:
        findings = list(audit(loaded, variants, seed, advance))
    for found in findings:
        click.echo("\n".join(_lines(found)) + "\n")
    if faulty := [found.problem.id for found in findings if found.faults]:
        click.secho(f"Faults in: {', '.join(faulty)}.", fg="red", bold=True)
        raise SystemExit(1)
    click.secho("No faults.", fg="green", bold=True)


def _lines(found: "Findings") -> list[str]:
    problem = found.problem
    facts = {}
    if not found.faults:
        facts["key"] = (
            "earns full marks on every variant" if found.variants > 1 else "earns full marks"
        )
    if found.variants > 1:
        facts["variants"] = f"{found.distinct} distinct in {found.variants}"
    sizes = [f"givens up to {found.largest_given:g}"] if found.largest_given else []
    if denominator := found.largest_denominator:
        size = f"{denominator:,}" if denominator < 10**9 else "a computer's size"
        sizes.append(f"denominators up to {size}" if denominator > 1 else "whole answers")
    facts["numbers"] = ", ".join(sizes)
    if found.blind_guess is not None:
        facts["a guess"] = f"earns {found.blind_guess:.0%} at best"
    if found.neighbour is not None:
        facts["a copy"] = f"of a neighbour's answers earns {found.neighbour:.0%}"
    facts["mistakes"] = f"\n{'':12}".join(
        f"{name}: caught in {found.caught[name]} of {count}"
        for name, count in sorted(found.tried.items())
    )
    kind = problem.given.get("function", problem.type)
    return [
        click.style(f"{problem.id} ({kind})", bold=True),
        *(f"  {label:<10}{text}" for label, text in facts.items() if text),
        *(
            click.style(f"  {'FAULT':<10}{fault} (×{count})", fg="red")
            for fault, count in found.faults.most_common(_MOST_FAULTS_SHOWN)
        ),
    ]
