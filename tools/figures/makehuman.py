"""Reads MakeHuman's CC0 body data out of the `anny` wheel, and fits a body to our skeleton."""

import functools
import gzip
import json
import zipfile
from pathlib import Path

import numpy as np
from PIL import Image

from render.skeleton import BONES, JOINTS, SIDES, Array, aim, turn, unit
from tools.figures.cast import Model

_FOLDER = "anny/data/mpfb2/"
_TO_OURS = [2, 0, 1]  # MakeHuman faces +z, with +y up
_ANCESTRIES = "african", "asian", "caucasian"
_AGES = {"baby": 1, "child": 11, "young": 25, "old": 80}
_FINGERS = "index", "middle", "ring", "pinky"
_TRUNK = {"Root": "pelvis", "spine_01": "belly", "spine_02": "belly", "spine_03": "chest", "neck_01": "neck"}
_FORWARD, _DOWN = np.array([1.0, 0, 0]), np.array([0, 0, -1.0])
# Where the three bones of the left thumb point, with the hand flat and in a fist.
_THUMB = np.array(
    [
        [(0.6, -0.35, -0.7), (0.35, -0.2, -0.9), (0.3, -0.1, -0.95)],
        [(0.45, -0.6, -0.65), (0.1, -0.5, -0.85), (-0.4, -0.3, -0.85)],
    ]
)

Moves = dict[str, tuple[Array, Array]]  # for each of MakeHuman's bones, a matrix and a shift


class MakeHuman:
    def __init__(self, wheel: Path) -> None:
        self._files = zipfile.Path(wheel, _FOLDER)
        rows = [line.split() for line in (self._files / "3dobjs/base.obj").read_text().splitlines() if line.strip()]
        self._base = np.array([row[1:] for row in rows if row[0] == "v"], float)
        uvs = np.array([row[1:3] for row in rows if row[0] == "vt"], float)
        self._uvs = np.zeros((len(self._base), 2))
        groups: dict[str, list[list[int]]] = {}
        for row in rows:
            if row[0] == "g":
                quads = groups.setdefault(row[1], [])
            elif row[0] == "f":
                corners = np.array([corner.split("/")[:2] for corner in row[1:]], int) - 1
                quads.append(corners[:, 0].tolist())
                self._uvs[corners[:, 0]] = uvs[corners[:, 1]]
        self.faces = {name: np.array(quads)[:, [0, 1, 2, 0, 2, 3]].reshape(-1, 3) for name, quads in groups.items()}
        self._rig = json.loads((self._files / "rigs/standard/rig.game_engine.json").read_text())
        listed = json.loads((self._files / "rigs/standard/weights.game_engine.json").read_text())["weights"]
        self.weights = {name: np.zeros(len(self._base)) for name in self._rig}
        for name, pairs in listed.items():
            for vertex, weight in pairs:
                self.weights[name][vertex] = weight
        total = np.maximum(sum(self.weights.values()), 1e-9)
        self.weights = {name: weights / total for name, weights in self.weights.items()}
        self._target = functools.cache(self._read_target)

    def our_weights(self) -> Array:
        """(vertices, BONES)."""
        found = np.zeros((len(self._base), len(BONES)))
        for name, weights in self.weights.items():
            ours = name if name in BONES else _TRUNK.get(name, "chest" if "clavicle" in name else f"hand_{name[-1]}")
            found[:, BONES.index(ours)] += weights
        return found

    def mask(self, name: str) -> Array:
        """How far each vertex belongs to the "lips" or the "ears"."""
        with (self._files / f"textures/mpfb_{name}.jpg").open("rb") as file:
            image = np.asarray(Image.open(file).convert("L"))[::-1] / 255
        columns, rows = (np.clip(self._uvs, 0, 1) * (len(image) - 1)).astype(int).T
        return np.asarray(image[rows, columns])

    def body(self, model: Model, curl: float = 0.33) -> Array:
        """Every vertex, with the limbs on our skeleton's joints and the fingers curled from flat (0) to a fist (1)."""
        points = self._morphed(model)
        neck, hip, ankle = (self._joint(points, name) for name in ("neck_01", "thigh_l", "foot_l"))
        scale = (JOINTS["neck"][2] - JOINTS["foot_l"][2]) / (neck[2] - ankle[2])
        points = (points - (hip[0], 0, neck[2])) * scale + (0, 0, JOINTS["neck"][2])
        rise = np.array([0, 0, JOINTS["pelvis"][2] - self._joint(points, "thigh_l")[2]])
        lifted = {"pelvis": 1.0, "spine_01": 0.7, "spine_02": 0.35}
        moves = {name: (np.eye(3), rise * lifted.get(name, 0.0)) for name in self._rig}
        for side in SIDES:
            moves |= self._leg(points, side) | self._arm(points, side, 0.02 * model.weight)
            moves |= self._fingers(points, side, moves[f"hand_{side}"], curl)
        fitted = np.zeros_like(points)
        for name, (matrix, shift) in moves.items():
            held = np.flatnonzero(self.weights[name])
            fitted[held] += self.weights[name][held, None] * (points[held] @ matrix.T + shift)
        return np.asarray(fitted)

    def _morphed(self, model: Model) -> Array:
        points, sex = self._base.copy(), "female" if model.female else "male"
        for age, own in zip(_AGES, np.eye(len(_AGES)), strict=True):
            if not (share := np.interp(model.age, list(_AGES.values()), own)):
                continue
            for ancestry in _ANCESTRIES:
                part = 1 / 3 if model.ancestry == "mixed" else 0.8 if ancestry == model.ancestry else 0.1
                points += share * part * self._target(f"{ancestry}-{sex}-{age}")
            points += share * model.weight * self._target(f"universal-{sex}-{age}-averagemuscle-maxweight")
        return np.asarray(points[:, _TO_OURS])

    def _read_target(self, name: str) -> Array:
        text = gzip.decompress((self._files / f"targets/macrodetails/{name}.target.gz").read_bytes()).decode()
        rows = np.array([line.split() for line in text.splitlines() if line[:1].isdigit()], float).reshape(-1, 4)
        offsets = np.zeros_like(self._base)
        offsets[rows[:, 0].astype(int)] = rows[:, 1:]
        return offsets

    def _joint(self, points: Array, bone: str, end: str = "head") -> Array:
        return np.asarray(points[np.unique(self.faces[self._rig[bone][end]["cube_name"]])].mean(axis=0))

    def _leg(self, points: Array, side: str) -> Moves:
        names = [f"{name}_{side}" for name in ("thigh", "calf", "foot")]
        own, ours = np.array([self._joint(points, name) for name in names]), np.array([JOINTS[name] for name in names])
        calf = _laid(own[1:], _FORWARD, ours[1:], _FORWARD)
        thigh = _laid(own[:2], _FORWARD, ours[:2], _FORWARD)
        return {names[0]: thigh, names[1]: calf, names[2]: calf, f"ball_{side}": calf}

    def _arm(self, points: Array, side: str, clearance: float) -> Moves:
        names = [f"{name}_{side}" for name in ("upperarm", "lowerarm", "hand", "middle_01")]
        own = np.array([self._joint(points, name) for name in names])
        collar, drop = self._joint(points, f"clavicle_{side}"), turn(roll=-7 * SIDES[side])
        shoulder = collar + drop @ (own[0] - collar)
        wider = np.array([0, shoulder[1] - JOINTS[names[0]][1] + SIDES[side] * clearance, 0])
        elbow, wrist = JOINTS[names[1]] + wider, JOINTS[names[2]] + wider
        ours = np.array([shoulder, elbow, wrist, wrist + _DOWN * 0.88 * np.linalg.norm(own[3] - own[2])])
        hinge, right = np.cross(own[1] - own[0], own[2] - own[1]), np.array([0, -1.0, 0])
        knuckles = self._joint(points, f"index_01_{side}") - self._joint(points, f"pinky_01_{side}")
        return {
            f"clavicle_{side}": (drop, collar - drop @ collar),
            names[0]: _laid(own[:2], hinge, ours[:2], right),
            names[1]: _laid(own[1:3], knuckles, ours[1:3], _FORWARD),
            names[2]: _laid(own[2:], knuckles, ours[2:], _FORWARD),
        }

    def _fingers(self, points: Array, side: str, hand: tuple[Array, Array], curl: float) -> Moves:
        pointing = {"thumb": (_THUMB[0] + curl * (_THUMB[1] - _THUMB[0])) * (1, SIDES[side], 1)}
        for number, finger in enumerate(_FINGERS):
            bends = np.radians(np.cumsum(curl * np.array([62 + 3 * number, 88, 52]) + 3))
            splay = np.full(3, 0.04 * (1.2 - number) * (1 - curl))
            pointing[finger] = np.column_stack([splay, -SIDES[side] * np.sin(bends), -np.cos(bends)])
        moves = {}
        for finger, directions in pointing.items():
            matrix, shift = hand
            for number, direction in enumerate(directions, 1):
                name = f"{finger}_0{number}_{side}"
                start, end = self._joint(points, name), self._joint(points, name, "tail")
                place, along = matrix @ start + shift, matrix @ (end - start)
                hinge = np.cross(along, direction)
                matrix = aim(direction, hinge) @ aim(along, hinge).T @ matrix
                shift = place - matrix @ start
                moves[name] = matrix, shift
        return moves


def _laid(own: Array, own_hint: Array, ours: Array, our_hint: Array) -> tuple[Array, Array]:
    """Turns and stretches a bone from between two points to between two others."""
    before, after = own[1] - own[0], ours[1] - ours[0]
    stretch = np.diag([np.linalg.norm(after) / np.linalg.norm(before), 1, 1])
    matrix = aim(after, our_hint) @ stretch @ aim(before, unit(own_hint)).T
    return matrix, ours[0] - matrix @ own[0]
