"""The outputs that IPython keeps of a notebook's cells."""

from typing import Any, NoReturn

from .magics import Inert


class _Outputs(dict[int, object]):
    def __missing__(self, number: object) -> NoReturn:
        error = KeyError(number)
        vars(error)["name"] = f"_{number}"  # so that a failed cell passes on its cause
        raise error


class History:
    def __init__(self, namespace: dict[str, Any]) -> None:
        self._namespace, self._outputs = namespace, _Outputs()
        self._latest: dict[str, object] = {"_": "", "__": "", "___": ""}
        namespace.update(self._latest, Out=self._outputs, _oh=self._outputs)

    def keep(self, value: object, numbers: tuple[int, ...], is_reached: bool) -> None:
        """An output that IPython would not have reached displaces no other."""
        if value is None or type(value) is Inert:
            return
        names, before = self._namespace, self._latest
        if is_reached:
            self._latest = {"_": value, "__": before["_"], "___": before["__"]}
        # IPython leaves all three alone once the student has set one.
        if all(names.get(name, earlier) is earlier for name, earlier in before.items()):
            names.update(self._latest)
        for number in numbers:
            names[f"_{number}"] = self._outputs[number] = value
