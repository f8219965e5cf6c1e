"""Lays out each kind of picture from its numbers."""

import math
from collections.abc import Callable, Sequence
from functools import cache
from itertools import pairwise, product

import numpy as np
from numpy.typing import NDArray

from grader.model.pictures import DataPlot, Picture, SpanPlot, SurfacePlot
from grader.typeset.drawing import BLUE, GREEN, GREY, RED, Drawing, Label, Stroke
from grader.typeset.markdown import one_line

Array = NDArray[np.float64]
Camera = NDArray[np.complex128]  # where each unit vector lands on the page

WIDTH, HEIGHT = 180.0, 122.0  # points, without the labels


def draw(picture: Picture) -> Drawing:
    match picture.plot:
        case DataPlot() as data:
            return _data(data)
        case SpanPlot() as span:
            return _span(span)
        case SurfacePlot() as surface:
            return _surface(surface)


def _scale(values: Sequence[float], length: float) -> tuple[Callable[[float], float], list[float]]:
    """Where a value lands on an axis, and the round values to mark on it."""
    spread = max(values) - min(values) or abs(values[0]) or 1.0
    low, high = min(values) - 0.08 * spread, max(values) + 0.08 * spread
    power = 10.0 ** math.floor(math.log10((high - low) / 6))
    step = next(power * size for size in (1, 2, 5, 10) if (high - low) / (power * size) <= 6)
    ticks = [step * count for count in range(math.ceil(low / step), math.floor(high / step) + 1)]
    return lambda value: (value - low) / (high - low) * length, ticks


def _data(plot: DataPlot) -> Drawing:
    def tick(centre: complex, value: float) -> Label:
        return Label(centre, f"{value:.9g}".replace("-", "−"), size=8.5, italic=False)

    fitted = [plot.line[0] + plot.line[1] * t for t in plot.t] if plot.line else []
    across, t_ticks = _scale(plot.t, WIDTH)
    up, y_ticks = _scale([*plot.y, *fitted], HEIGHT)
    drawing = Drawing([Stroke([HEIGHT * 1j, 0, WIDTH], GREY, 0.6)])
    crowded = sum(2 * tick(0, t).reach.real for t in t_ticks) > 0.85 * WIDTH
    for t in t_ticks[:: 1 + crowded]:
        drawing.strokes.append(Stroke([across(t), across(t) - 2.5j], GREY, 0.6))
        drawing.labels.append(tick(across(t) - 9j, t))
    for y in y_ticks:
        drawing.strokes.append(Stroke([up(y) * 1j, up(y) * 1j - 2.5], GREY, 0.6))
        drawing.labels.append(tick(up(y) * 1j - 4 - tick(0, y).reach.real, y))
    left = drawing.bounds()[0].real - 4
    for centre, name, upwards in (
        (WIDTH / 2 - 21j, plot.t_label, False),
        (left + HEIGHT * 0.5j, plot.y_label, True),
    ):
        symbol = len(name) < 3
        drawing.labels.append(
            Label(centre, one_line(name), None, 11 if symbol else 9, symbol, upwards and not symbol)
        )
    points = [complex(across(t), up(y)) for t, y in zip(plot.t, plot.y, strict=True)]
    if fitted:
        feet = [complex(across(t), up(y)) for t, y in zip(plot.t, fitted, strict=True)]
        drawing.strokes += [Stroke(ends, RED, 0.9) for ends in zip(points, feet, strict=True)]
        first, *_, last = sorted(feet * 2, key=lambda foot: foot.real)
        overhang = 0.05 * (last - first)
        drawing.strokes.append(Stroke([first - overhang, last + overhang], BLUE, 1.3))
    drawing.dots = [(point, None) for point in points]
    return drawing


def _camera(azimuth: float, elevation: float) -> Camera:
    turn, tilt = math.radians(azimuth), math.radians(elevation)
    right = np.array([-math.sin(turn), math.cos(turn), 0])
    up = -math.sin(tilt) * np.array([math.cos(turn), math.sin(turn), -1 / math.tan(tilt)])
    return np.asarray(right + 1j * up, dtype=np.complex128)


@cache
def _cameras() -> Camera:
    turns = [turn + quarter for quarter in (0, 90, 270, 180) for turn in (30, 18, 42, 60, 72)]
    return np.array([_camera(turn, tilt) for tilt in (22, 35, 12, 50) for turn in turns])


def _best_camera(basis: Array, arrows: Array, normal: Array | None) -> Camera:
    """The view in which no arrow is foreshortened or hides an axis, and a plane is not edge-on."""
    cameras = _cameras()
    first, second = np.triu_indices(len(arrows), 1)
    lines = np.vstack([arrows, arrows[first] - arrows[second]])
    lengths = np.linalg.norm(lines, axis=1)
    lines = lines[lengths > 1e-9] / lengths[lengths > 1e-9, None]
    merit = np.abs(cameras @ lines.T).min(axis=1)
    sizes = np.linalg.norm(arrows, axis=1, keepdims=True)
    units = arrows / np.maximum(sizes, 1e-300)
    sines = np.abs(((cameras @ units.T)[:, :, None].conj() * cameras[:, None, :]).imag)
    off_axis = (np.abs(units) < 0.999) & (sizes > 0)
    merit += sines[:, off_axis].min(axis=1, initial=0.25)
    seen = cameras @ basis.T
    if len(basis) == 2:
        openness = np.abs((seen[:, 0].conj() * seen[:, 1]).imag)
        merit -= 3 * np.abs(openness - 0.45)
    elif normal is not None:
        merit += 2 * np.abs((seen[:, 0].conj() * (cameras @ normal)).imag)
    return np.asarray(cameras[np.argmax(merit.round(6))])


def _fitted(camera: Camera, points: Array) -> Camera:
    seen = points @ camera
    return camera / max(float(np.ptp(seen.real)) / WIDTH, float(np.ptp(seen.imag)) / HEIGHT)


def _span(plot: SpanPlot) -> Drawing:
    directions = np.array(plot.directions, dtype=float)
    size = directions.shape[1]
    anchor = np.zeros(size) if plot.through is None else np.array(plot.through, dtype=float)
    vector, foot = (
        None if point is None else np.array(point, dtype=float)
        for point in (plot.vector, plot.projection)
    )
    basis = np.linalg.qr(directions.T)[0].T
    named = list(zip(anchor + directions, plot.direction_labels, strict=False))
    tips = np.array([*(anchor + directions), *(tip for tip in (vector, foot) if tip is not None)])
    extent = float(np.linalg.norm(tips, axis=1).max())

    along = (np.vstack([tips, anchor, np.zeros(size)]) - anchor) @ basis.T
    is_bare = not named and vector is None
    if is_bare:
        along = np.outer([1, -1], np.full(len(basis), 0.8 * extent))
    margin = extent * 0.22
    ends = zip(along.min(axis=0) - margin, along.max(axis=0) + margin, strict=True)
    corners = anchor + np.array(list(product(*ends))) @ basis
    outside = anchor if vector is None else vector - anchor
    normal = outside - outside @ basis.T @ basis
    height = float(np.linalg.norm(normal))
    unit_normal = normal / height if height > 1e-9 * extent else None
    axes = np.eye(size) * extent * (1.7 if is_bare else 0.8 if size == 3 else 0.6)
    if size == 2:
        camera = np.array([1, 1j])
        everything = np.vstack([tips, corners, axes, -0.3 * axes])
        axes, tails = np.diag(everything.max(axis=0) * 1.08), np.diag(everything.min(axis=0))
    else:
        camera, tails = _best_camera(basis, tips, unit_normal), 0 * axes
    camera = _fitted(camera, np.vstack([tips, corners, axes, tails]))

    def at(point: Array) -> complex:
        return complex(point @ camera)

    drawing = Drawing()
    if len(basis) == 2 and is_bare:  # with no arrow in it, only a grid shows how a plane lies
        grid = np.linspace(corners[[0, 1, 0, 2]], corners[[2, 3, 1, 3]], 5).reshape(-1, 2, size)
        drawing.strokes += [Stroke(ends, BLUE, 0.2) for ends in (grid @ camera).tolist()]
    if len(basis) == 2:
        outline = [at(corners[corner]) for corner in (0, 1, 3, 2)]
        drawing.strokes.append(Stroke(outline, BLUE, 0.3, fill=BLUE, opacity=0.14))
    else:
        drawing.strokes.append(Stroke([at(corners[0]), at(corners[-1])], BLUE, 0.6))
    for tail, axis in zip(tails, axes, strict=True):
        drawing.arrow(at(tail), at(axis), GREY, 0.45)
    if vector is not None and foot is not None and unit_normal is not None:
        drawing.strokes.append(Stroke([at(foot), at(vector)], GREY, 0.9, dashed=True))
        back = anchor - foot if np.linalg.norm(anchor - foot) > 1e-9 * extent else basis[0]
        side = min(7 / float(np.abs(camera).max()), 0.45 * height)
        flat, rise = side * back / np.linalg.norm(back), side * unit_normal
        square = [at(foot + flat), at(foot + flat + rise), at(foot + rise)]
        drawing.strokes.append(Stroke(square, None, 0.5))
    labels = []
    for tip, text, colour in (
        (foot, plot.projection_label, GREEN),
        (vector, plot.vector_label, RED),
    ):
        if tip is not None:
            drawing.arrow(0, at(tip), colour)
            labels.append((tip, text, colour))
    for tip, text in named:
        drawing.arrow(at(anchor), at(tip), BLUE, 1.0)
        labels.append((tip, text, BLUE))
    drawing.dots = [(0, GREY)] if plot.through is None else [(0, GREY), (at(anchor), BLUE)]
    for tip, text, colour in labels:
        drawing.label_near(at(tip), text, colour)
    for axis, number in zip(axes, "₁₂₃", strict=False):
        # Beside A and b, the letter x already means the weights.
        drawing.label_near(at(axis), ("x" if is_bare else "e") + number, GREY, 9)
    return drawing


def _surface(plot: SurfacePlot) -> Drawing:
    values, vectors = np.linalg.eigh(np.array(plot.Q, dtype=float))
    order = np.argsort(-np.abs(values), kind="stable")
    values, vectors = values[order] / (np.abs(values).max() or 1), vectors[:, order]
    vectors[:, 1] *= np.sign(np.linalg.det(vectors))  # keeps the axes right-handed
    # The mesh is laid out along the eigenvectors, so each shape is seen from its best side.
    if values[0] * values[1] > 1e-9:  # a bowl or cap, cut off level
        radius, angle = np.meshgrid(np.linspace(0, 1, 6), np.linspace(0, 2 * np.pi, 19))
        narrow = math.sqrt(values[1] / values[0])
        if narrow < 0.7:  # too thin to recognise: stretch it, and the axes with it
            vectors[:, 0] *= 0.7 / narrow
            vectors /= np.linalg.norm(vectors, axis=1, keepdims=True)
            narrow = 0.7
        u, v = radius * np.cos(angle) * narrow, radius * np.sin(angle)
        z = 1.25 * values[0] * radius**2
    else:
        u, v = np.meshgrid(np.linspace(-0.85, 0.85, 11), np.linspace(-0.85, 0.85, 8))
        z = values[0] * u**2 + values[1] * v**2
    mesh = np.stack([u, v, z], axis=-1)
    plane = np.hstack([vectors, np.zeros((2, 1))]) * (2.1 if values[0] < 0 else 1.7)
    axes = np.vstack([plane, [0, 0, max(z.max(), 0.3) + 0.55]])
    turn = max((62, 118, 70, 110), key=lambda t: np.abs(plane @ _camera(t, 24).real).min())
    view = _camera(turn, 24)
    towards = np.cross(view.real, view.imag)
    camera = _fitted(view, np.vstack([mesh.reshape(-1, 3), axes]))

    corners = [mesh[:-1, :-1], mesh[1:, :-1], mesh[1:, 1:], mesh[:-1, 1:]]
    tiles = np.stack(corners, axis=2).reshape(-1, 4, 3)
    normals = np.cross(tiles[:, 2] - tiles[:, 0], tiles[:, 3] - tiles[:, 1])
    facing = np.abs(normals @ towards) / np.linalg.norm(normals, axis=1)
    shades = np.array([112, 163, 220]) + np.outer(facing, [100, 66, 28])
    layers = [
        (depth, Stroke(outline, BLUE, 0.3, fill=(red, green, blue)))
        for depth, outline, (red, green, blue) in zip(
            (tiles.mean(axis=1) @ towards).tolist(),
            (tiles @ camera).tolist(),
            shades.astype(int).tolist(),
            strict=True,
        )
    ]
    for axis, (start, end) in product(axes, pairwise(np.linspace(0, 0.96, 7))):
        ends = [complex(start * axis @ camera), complex(end * axis @ camera)]
        layers.append((float((start + end) / 2 * axis @ towards), Stroke(ends, GREY, 0.6)))
    drawing = Drawing([stroke for _, stroke in sorted(layers, key=lambda layer: layer[0])])
    name = plot.variable
    for axis, text in zip(axes, (f"{name}₁", f"{name}₂", f"{name}ᵀQ{name}"), strict=True):
        tip = complex(axis @ camera)
        drawing.arrow(tip * (1 - 6 / max(abs(tip), 6)), tip, GREY, 0.6)
        drawing.label_near(tip, text, None, 10)
    return drawing
