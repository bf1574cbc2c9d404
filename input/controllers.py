"""Reads and vibrates hand controllers through OpenXR's actions."""

import contextlib
from typing import Any

import xr

from input.bindings import CONTROLLER_BUTTONS
from input.comfort import Comfort
from input.intent import Control, Intent
from input.mapping import CONTROLLER_PROFILES, POSES, VIBRATORS, Buttons, Stick, from_controllers, left_handed

_HANDS = ("left", "right")  # as POSES begins
_STICKS = ("move", "turn")
_BUTTON_OF = {action: button for button, action in CONTROLLER_BUTTONS.items()}
_ACTIONS = tuple(dict.fromkeys(name for profile in CONTROLLER_PROFILES.values() for name in profile))
_PULSE_NS = 100_000_000  # each frame renews it, so the controllers fall silent if the frames stop


class Controllers:
    """Its handles are destroyed with the instance.

    A session's bindings are fixed once attached, so each main hand has a set of actions, of which one is read.
    """

    def __init__(self, instance: Any, session: Any) -> None:
        self._session = session
        hands, fixed = _create_set(instance, "hands", (*POSES, *VIBRATORS))
        sets = {hand: _create_set(instance, f"{hand}_handed", _ACTIONS) for hand in ("right", "left")}
        for profile, right_handed in CONTROLLER_PROFILES.items():
            bound = [(fixed[name], path) for name, path in (POSES | VIBRATORS).items()]
            for (_, actions), inputs in zip(sets.values(), (right_handed, left_handed(profile)), strict=True):
                bound += [(actions[name], path) for name, path in inputs.items()]
            _suggest(instance, profile, bound)
        attached = [hands, *(action_set for action_set, _ in sets.values())]
        xr.attach_session_action_sets(session, xr.SessionActionSetsAttachInfo(action_sets=attached))
        self.spaces = {name: xr.create_action_space(session, xr.ActionSpaceCreateInfo(fixed[name])) for name in POSES}
        self._syncs = {
            hand: xr.ActionsSyncInfo(active_action_sets=[xr.ActiveActionSet(s, xr.NULL_PATH) for s in (hands, own)])
            for hand, (own, _) in sets.items()
        }
        self._queries = {
            hand: {name: xr.ActionStateGetInfo(action) for name, action in actions.items()}
            for hand, (_, actions) in sets.items()
        }
        self._buttons = Buttons()
        self._active = 0  # how many buttons were there at the last reading
        self._vibrators = [xr.HapticActionInfo(fixed[name]) for name in VIBRATORS]
        self._levels = (0.0, 0.0)
        self._grips = {hand: xr.ActionStateGetInfo(fixed[name]) for hand, name in zip(_HANDS, POSES, strict=False)}

    def read(self, comfort: Comfort) -> Intent:
        try:
            xr.sync_actions(self._session, self._syncs[comfort.hand])
        except xr.SessionNotFocused:
            self._active = 0
            return Intent()
        queries = self._queries[comfort.hand]
        states = {
            _BUTTON_OF.get(name, name): xr.get_action_state_boolean(self._session, query)
            for name, query in queries.items()
            if name not in _STICKS
        }
        self._buttons = buttons = self._buttons.then(name for name, state in states.items() if state.current_state)
        standard = comfort.bindings.as_standard("controllers", buttons)
        actions = Buttons(*(frozenset(CONTROLLER_BUTTONS.get(name, name) for name in names) for names in standard))
        intent = from_controllers(actions, self._stick(queries["move"]), self._stick(queries["turn"]))
        before, self._active = self._active, sum(bool(state.is_active) for state in states.values())
        if self._active < before:
            intent |= Intent(lost="controller")
        if (button := min(buttons.pressed & CONTROLLER_BUTTONS.keys(), default=None)) is None:
            return intent
        selects = frozenset({Control.SELECT} if "trigger" in buttons.pressed else ())
        return intent | Intent(controls=selects, button=("controllers", button))

    def hands_found(self) -> tuple[str, ...]:
        """Those whose controller was switched on at the last reading."""
        grips = self._grips.items()
        return tuple(hand for hand, grip in grips if xr.get_action_state_pose(self._session, grip).is_active)

    def vibrate(self, levels: tuple[float, float]) -> None:
        """Call every frame, with the left hand's level and the right's, from 0 to 1."""
        before, self._levels = self._levels, levels
        for vibrator, level, was in zip(self._vibrators, levels, before, strict=True):
            with contextlib.suppress(xr.SessionNotFocused):
                if level:
                    pulse = xr.HapticVibration(_PULSE_NS, xr.FREQUENCY_UNSPECIFIED, level)
                    xr.apply_haptic_feedback(self._session, vibrator, pulse)
                elif was:
                    xr.stop_haptic_feedback(self._session, vibrator)

    def _stick(self, query: Any) -> Stick:
        push = xr.get_action_state_vector2f(self._session, query).current_state
        return push.x, push.y


def _create_set(instance: Any, name: str, actions: tuple[str, ...]) -> tuple[Any, dict[str, Any]]:
    action_set = xr.create_action_set(instance, xr.ActionSetCreateInfo(name, name.replace("_", "-").capitalize()))
    return action_set, {action: _create_action(action_set, action) for action in actions}


def _create_action(action_set: Any, name: str) -> Any:
    kinds = dict.fromkeys(_STICKS, xr.ActionType.VECTOR2F_INPUT) | dict.fromkeys(POSES, xr.ActionType.POSE_INPUT)
    kinds |= dict.fromkeys(VIBRATORS, xr.ActionType.VIBRATION_OUTPUT)
    kind, label = kinds.get(name, xr.ActionType.BOOLEAN_INPUT), name.replace("_", " ").capitalize()
    return xr.create_action(action_set, xr.ActionCreateInfo(name, kind, localized_action_name=label))


def _suggest(instance: Any, profile: str, bound: list[tuple[Any, str]]) -> None:
    bindings = [
        xr.ActionSuggestedBinding(action, xr.string_to_path(instance, f"/user/hand/{path}")) for action, path in bound
    ]
    path = xr.string_to_path(instance, f"/interaction_profiles/{profile}")
    xr.suggest_interaction_profile_bindings(
        instance, xr.InteractionProfileSuggestedBinding(path, suggested_bindings=bindings)
    )
