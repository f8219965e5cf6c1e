"""Turns what a worker wrote into plain data, trusting none of it. See `inside/values.py`."""

import re
from binascii import a2b_base64
from typing import Any

import numpy as np

from .inside import wire
from .protocol import Opaque, Plot
from .watch import flooded, garbled

_MAX_ITEMS = 10 * wire.MAX_ITEMS  # in all the values of one task
_MAX_MESSAGE = 600
_ADDRESS = re.compile(r" at 0x[0-9a-fA-F]+")  # differs from run to run


def clean(text: str) -> str:
    """One short line, with nothing in it that could steer a terminal."""
    text = _ADDRESS.sub("", text[:_MAX_MESSAGE]) + ("…" if len(text) > _MAX_MESSAGE else "")
    return " ".join("".join(c if c.isprintable() else " " for c in text).split())


class Decoder:
    def __init__(self) -> None:
        self._items = 0

    def value(self, data: Any) -> Any:
        try:
            return self._decode(data, 0)
        except (ValueError, TypeError, OverflowError):
            raise garbled() from None

    def _decode(self, data: Any, depth: int) -> Any:
        self._items += 1
        if self._items > _MAX_ITEMS:
            raise flooded()
        if data is None or type(data) in (bool, float):
            return data
        match data:
            case ["array", "d" | "D" as code, list(shape), str(content)]:
                return _array(code, shape, content).copy()
            case int() if data.bit_length() <= wire.MAX_BITS:
                return data
            case str() if len(data) <= wire.MAX_TEXT:
                return data.encode(errors="replace").decode()  # no lone surrogates
            case ["array", "?", list(shape), str(content)]:
                return _array("B", shape, content).astype(bool)
            case ["complex", float(real), float(imaginary)]:
                return complex(real, imaginary)
            case ["opaque", str(description)]:
                return Opaque(clean(description))
            case ["plot", str(content), int() | None as line, int() | None as cell] if not depth:
                if wire.is_small_png(png := a2b_base64(content)):
                    return Plot(png, line, cell)
            case ["list" | "tuple" | "dict" as kind, list(items)] if depth < wire.MAX_DEPTH:
                values = [self._decode(item, depth + 1) for item in items]
                if kind == "dict":
                    return _dictionary(values)
                return values if kind == "list" else tuple(values)
        raise ValueError(data)


def _array(code: str, shape: list[Any], content: str) -> Any:
    size = 1
    for length in shape:  # even an empty array is costly if another of its lengths is huge
        if type(length) is not int or length < 0:
            raise ValueError(shape)
        size *= length or 1
        if size > wire.MAX_NUMBERS:
            raise ValueError(shape)
    return np.frombuffer(a2b_base64(content), code).reshape(shape)


def _dictionary(flat: list[Any]) -> dict[Any, Any]:
    if len(flat) > 2 * wire.MAX_KEYS:  # keys chosen to collide take quadratic time
        raise ValueError(len(flat))
    return dict(zip(flat[::2], flat[1::2], strict=True))
