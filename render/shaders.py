"""Compiles the shaders in `glsl/`, and passes them what every one of them knows about the view."""

import functools
import re
from importlib import resources
from typing import Any, Protocol, TypeVar, cast

import moderngl
from numpy.typing import NDArray

_INCLUDE = re.compile(r'^#include "(\w+)\.glsl"$', re.MULTILINE)
_SAMPLERS = (
    "picture",
    "materials",
    "shapes",
    "motions",
    "wardrobe",
    "patterns",
    "spaces",
    "lamplight",
    "stains",
    "ajar",
    "parts",
    "colours",
    "depths",
    "smoke",
    "tiles",
    "waters",
)

# Each sampler keeps one texture unit in every program.
UNITS = {name: unit for unit, name in enumerate(_SAMPLERS)}


class _Releasable(Protocol):
    def release(self) -> None: ...


_Resource = TypeVar("_Resource", bound=_Releasable)


class Resources:
    """Owns OpenGL objects, to release them together."""

    def __init__(self) -> None:
        self._kept: list[_Releasable] = []

    def keep(self, resource: _Resource) -> _Resource:
        self._kept.append(resource)
        return resource

    def release(self) -> None:
        while self._kept:
            self._kept.pop().release()


def compile_program(ctx: moderngl.Context, vertex: str, fragment: str, **constants: float) -> moderngl.Program:
    heading = "#version 330 core\n" + "".join(f"#define {name} {value}\n" for name, value in constants.items())
    program = ctx.program(heading + _source(f"{vertex}.vert"), heading + _source(f"{fragment}.frag"))
    for name in UNITS.keys() & set(program):
        set_uniform(program, name, UNITS[name])
    return program


def refill(buffer: moderngl.Buffer, rows: NDArray[Any] | memoryview) -> None:
    """Into new storage, so that the driver need not wait for what is still being drawn from the old."""
    buffer.orphan(rows.nbytes)
    buffer.write(rows)


def set_uniform(program: moderngl.Program, name: str, value: Any) -> None:
    uniform = cast(moderngl.Uniform, program[name])
    if isinstance(value, bytes):
        uniform.write(value)
    else:
        uniform.value = value


@functools.cache
def _source(name: str) -> str:
    text = (resources.files("render") / "glsl" / f"{name}.glsl").read_text(encoding="utf-8")
    return _INCLUDE.sub(lambda match: _source(match[1]), text)
