"""Turns what happens to the trainee into cues for the vest."""

import math
from collections.abc import Iterator

from haptics.hands import Hands
from haptics.mixer import Cue
from haptics.sensation import shipped_sensations
from haptics.vest import Vest
from sim.avatar import STANDING_EYE_HEIGHT
from sim.feed import Reading
from sim.ship.layout import OUTSIDE, Layout
from sim.ship.walls import Place
from sim.snapshot import Alarm, Avatar, Blast, Bump, Deed, Event, Gunshot, PersonState, Snapshot, Struck, Touch
from vr_app.nearby import Nearby, Source, bearing, noticeable, share

_TRAINEE = 0

# Each pair is the value at which a cue begins, and that at which it is at its strongest.
_SMOKE_TEMPERATURE = (35.0, 100.0)  # °C
_COUGH_EXTINCTION = (0.3, 2.0)  # 1/m
_HEARTBEAT_HEALTH = (0.6, 0.1)
_BUMP_SPEED = (0.0, 2.0)  # m/s
_CHAIR_SPEED = (0.0, 3.0)
_BLAST_DISTANCE = (8.0, 1.0)  # in radii of its wreckage
_DEBRIS_DISTANCE = (3.0, 1.0)
_STAMINA = (0.3, 0.0)
_DRIFT = (0.05, 0.3)  # m/s at which the slope pushes the body
_WATER_DEPTH = (0.02, 1.0)  # m
_WATERLINES = {"water-chest": (0.55, 0.4), "water-shoulders": (0.35, 0.2)}  # m from the surface up to the eyes

_LEAST_BLAST_RADIUS = 1.0  # m, so that a blast which leaves no wreckage is still felt


class Cues:
    def __init__(self, vest: Vest, layout: Layout, hands: Hands | None = None) -> None:
        self._players: tuple[Vest | Hands, ...] = (vest,) if hands is None else (vest, hands)
        self._sensations = shipped_sensations()
        self._nearby = Nearby(layout)
        self._traced: Snapshot | None = None
        self._sources: dict[str, Source] = {}

    def update(self, reading: Reading, place: Place, heading: float, eye_height: float = STANDING_EYE_HEIGHT) -> None:
        """Call every frame, with where the trainee's body is and which way it faces."""
        snapshot = reading.latest
        avatar = snapshot.avatars[_TRAINEE]
        if avatar.state != PersonState.WALKING or place.space == OUTSIDE:
            for player in self._players:
                player.silence()
            return
        for source in (source for event in reading.events for source in _from_event(event, place, heading)):
            if source.sensation in self._sources:  # it is held already
                continue
            for player in self._players:
                player.play(self._aimed(source, heading))
        if snapshot is not self._traced:  # once a tick is enough, as nothing moves far in one
            self._traced, self._sources = snapshot, self._nearby.sources(snapshot, place, heading)
        held = {name: self._aimed(source, heading) for name, source in self._sources.items()}
        held |= self._from_body(avatar, heading) | self._from_water(avatar.water_depth, eye_height)
        for player in self._players:
            player.hold(held)

    def _aimed(self, source: Source, heading: float) -> Cue:
        turn = 0.0 if source.bearing is None else math.degrees(source.bearing - heading)
        return Cue(self._sensations[source.sensation], turn, source.level)

    def _from_water(self, depth: float, eye_height: float) -> dict[str, Cue]:
        wet = share(depth, *_WATER_DEPTH)
        if not wet:
            return {}
        levels = {name: share(eye_height - depth, *span) for name, span in _WATERLINES.items()}
        levels["cold-water"] = noticeable(wet)
        return {name: Cue(self._sensations[name], level=level) for name, level in levels.items() if level}

    def _from_body(self, avatar: Avatar, heading: float) -> dict[str, Cue]:
        cues = {}
        if heat := share(avatar.temperature, *_SMOKE_TEMPERATURE):
            cues["hot-smoke"] = Cue(self._sensations["hot-smoke"], level=heat)
        if smoke := share(avatar.extinction, *_COUGH_EXTINCTION):
            cues["cough"] = Cue(self._sensations["cough"], level=noticeable(smoke))
        if harm := share(avatar.health, *_HEARTBEAT_HEALTH):
            cues["heartbeat"] = Cue(self._sensations["heartbeat"], level=noticeable(harm), tempo=1 + harm)
        if spent := share(avatar.stamina, *_STAMINA):
            cues["breathless"] = Cue(self._sensations["breathless"], level=noticeable(spent))
        if slope := share(math.hypot(*avatar.drift), *_DRIFT):
            downhill = math.atan2(avatar.drift[1], avatar.drift[0])
            cues["lean"] = self._aimed(Source("lean", noticeable(slope), downhill), heading)
        return cues


def _from_event(event: Event, place: Place, heading: float) -> Iterator[Source]:
    match event:
        case Alarm():
            yield Source("alarm", 1.0)
        case Bump() if event.avatar == _TRAINEE:
            yield Source("bump", noticeable(share(event.speed, *_BUMP_SPEED)), event.bearing)
        case Struck() if event.avatar == _TRAINEE:
            yield Source("chair", noticeable(share(event.speed, *_CHAIR_SPEED)), event.bearing)
        case Touch() if event.avatar == _TRAINEE:
            yield Source(f"hand-{'left' if math.sin(event.bearing - heading) > 0 else 'right'}-shoulder", 1.0)
        case Deed(task="feel-door", truth="hot") if event.avatar == _TRAINEE:  # the world knows of hazard videos too
            yield Source("hot-door", noticeable(0.0))
        case Gunshot() if event.hit_avatar == _TRAINEE:
            yield Source("projectile-hit", 1.0, bearing(place, event.start))
        case Gunshot() if event.avatar == _TRAINEE:
            yield Source("bump", noticeable(0.0), heading)
        case Blast():  # the hull carries it, so no wall shields the trainee
            radii = math.dist(event.position, place[1:]) / max(event.radius, _LEAST_BLAST_RADIUS)
            if force := share(radii, *_BLAST_DISTANCE):
                yield Source("blast", noticeable(force), bearing(place, event.position))
            if event.space == place.space and (fall := share(radii, *_DEBRIS_DISTANCE)):
                yield Source("debris", noticeable(fall))
