"""The one place that decides how workers are started."""

import os
from importlib import import_module

from .launch import Conditions, Launcher, Unavailable

SWITCH = "ORTHOGRADE_SANDBOX"
# Modules of this package, in order of preference. Each has `launcher(conditions)`.
LAUNCHERS = ("forked",)


def choose(conditions: Conditions) -> Launcher:
    """The first that confines; failing that, the first that runs; failing that, a plain one."""
    unconfined: list[Launcher] = []
    reasons = []
    if os.environ.get(SWITCH) == "unconfined":
        reasons.append(f"The environment variable {SWITCH} turns the confinement off.")
    for module in () if reasons else LAUNCHERS:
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

    return PlainLauncher(conditions.limits, " ".join(reasons))
