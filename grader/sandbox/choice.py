"""The one place that decides how workers are started."""

import os
from importlib import import_module

from .launch import Conditions, Launcher, Unavailable

SWITCH = "ORTHOGRADE_SANDBOX"
# By name and in order of preference, the modules of this package that have `launcher(conditions)`.
LAUNCHERS = {"kernel": "forked", "wasm": "deno"}


def choose(conditions: Conditions, name: str | None) -> Launcher:
    """The first that confines; failing that, the first that runs; failing that, a plain one."""
    wanted = name or os.environ.get(SWITCH, "").strip().lower()
    modules, reasons = list(LAUNCHERS.values()), []
    if wanted in LAUNCHERS:
        modules, conditions = [LAUNCHERS[wanted]], conditions._replace(fetch=True)
    elif wanted == "unconfined":
        turned_off = f"The environment variable {SWITCH} turns the confinement off."
        modules, reasons = [], [turned_off if SWITCH in os.environ else "No sandbox was chosen."]
    unconfined: list[Launcher] = []
    for module in modules:
        try:
            launcher: Launcher = import_module(f".{module}", __package__).launcher(conditions)
        except Unavailable as reason:
            reasons.append(str(reason))
            continue
        if launcher.unconfined() is None:
            return launcher
        unconfined.append(launcher)
    if unconfined:
        return unconfined[0]
    from .plain import PlainLauncher

    return PlainLauncher(conditions.limits, " ".join(filter(None, reasons)))
