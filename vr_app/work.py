"""What the use button does, and the pictures that say so."""

from input.body import Body
from input.doors import door_in_reach
from input.extinguisher import aims_at_fire
from input.intent import Control, Intent
from input.tasks import Tasks
from input.weapon import DRAW, Weapon
from sim.commands import Perform, Shoot
from sim.snapshot import Offer, Snapshot
from vr_app.cards import Picture
from vr_app.hints import use_button
from vr_app.task_pictures import list_picture, prompt_picture

_DOOR_TASKS = ("feel-door", "unlock-door", "open-door", "close-door")


class Work:
    def __init__(self, body: Body, avatar: int = 0) -> None:
        self._body, self._avatar = body, avatar
        self.tasks, self.weapon = Tasks(avatar), Weapon(body, avatar)
        self.briefed = False  # a passenger who is only escaping deals with a fire or a door at a touch

    def act(self, intent: Intent, snapshot: Snapshot, seconds: float) -> Perform | Shoot | None:
        """Call every frame."""
        loaded = self.weapon.loaded(self._body.avatar_in(snapshot)) is not None
        self.weapon.drawn &= loaded
        if self.weapon.drawn:
            return self._act_armed(intent, snapshot)
        deed = self._act_unarmed(intent, snapshot, seconds)
        if (deed and deed.task == DRAW) or (loaded and Control.FIRE in intent.controls and not self.tasks.list):
            self.weapon.drawn = True
        return None if deed and deed.task == DRAW else deed

    def _act_armed(self, intent: Intent, snapshot: Snapshot) -> Perform | Shoot | None:
        """Whoever can be detained is, by the use button, and not shot."""
        if Control.USE in intent.controls and (offer := self._detention(snapshot)):
            self.weapon.drawn = False
            return Perform(self._avatar, offer.task, offer.subject)
        return self.weapon.pull() if intent.controls & {Control.USE, Control.FIRE} else None

    def _detention(self, snapshot: Snapshot) -> Offer | None:
        return next((offer for offer in self._body.avatar_in(snapshot).offers if offer.task == "detain"), None)

    def _act_unarmed(self, intent: Intent, snapshot: Snapshot, seconds: float) -> Perform | None:
        pressed = Control.USE in intent.controls and self.tasks.list is None
        offers = self._at_hand(snapshot) if pressed else ()
        if pressed and not offers and self._aims_at_fire(snapshot):
            return Perform(self._avatar, "extinguish")  # so that the world says why it cannot be done
        return self.tasks.act(intent, offers, seconds)

    def choices(self, *, has_hands: bool) -> Picture | None:
        if self.tasks.list is None:
            return None
        return list_picture(
            self.tasks.list, use_button(self._body.comfort, has_hands=has_hands), numbered=not has_hands
        )

    def prompt(self, snapshot: Snapshot, *, has_hands: bool) -> Picture | None:
        """A report can be made anywhere, so it is not put before someone who is on the move."""
        if self.weapon.drawn:
            offer = self._detention(snapshot)
            label = offer.label if offer else "Put it away" if self.weapon.is_lowered else "Fire"
            return prompt_picture(use_button(self._body.comfort, has_hands=has_hands), label, 0)
        offers = self._at_hand(snapshot)
        if not offers or (offers[0].task in ("report", DRAW) and self._body.moving):
            return None
        return prompt_picture(use_button(self._body.comfort, has_hands=has_hands), offers[0].label, len(offers) - 1)

    def _at_hand(self, snapshot: Snapshot) -> tuple[Offer, ...]:
        """The alarm is left out, as it has a button of its own."""
        body = self._body
        offers = tuple(offer for offer in body.avatar_in(snapshot).offers if offer.task != "raise-alarm")
        if drawing := self.weapon.offers(body.avatar_in(snapshot)):
            return tuple(sorted((*offers, *drawing), key=lambda offer: offer.task == "report"))
        if self.briefed or not offers:
            return offers
        door = door_in_reach(body.layout, body.place, body.heading)
        usual = [offer for offer in offers if offer.task == "extinguish" and self._aims_at_fire(snapshot)]
        usual += [offer for offer in offers if offer.task in ("open-door", "close-door") and offer.subject == door]
        return tuple(usual[:1] or (offer for offer in offers if offer.task not in ("extinguish", *_DOOR_TASKS)))

    def _aims_at_fire(self, snapshot: Snapshot) -> bool:
        return aims_at_fire(self._body.layout, snapshot, self._body.place, self._body.heading)
