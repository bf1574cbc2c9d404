"""The muster list: roles, the posts that they are held at, and the casualties that the crew will find."""

from dataclasses import dataclass

from sim.ship.walls import Place

WORKS = ("escape", "search", "guide", "muster", "fight-fire", "first-aid", "contain", "attack")
TRIAGE_COLOURS = ("green", "yellow", "red", "black")  # in the order of `TriageTag`

# What a task cannot be done without.
EQUIPMENT_FOR = {
    "extinguish": "extinguisher",
    "hand-lifejacket": "lifejacket",
    "triage": "triage-tag",
    "tag-clear": "door-tags",
    "tag-occupied": "door-tags",
    "unlock-door": "master-key",
    "count-heads": "muster-list",
    "report": "radio",
    "detain": "restraint",
    "start-fire": "firelighter",
    "set-off-charge": "charge",
}
EQUIPMENT = (*dict.fromkeys(EQUIPMENT_FOR.values()), "breathing-apparatus", "body-armour", "public-address")


@dataclass(frozen=True)
class Weapon:
    name: str  # under which its rounds are counted among the equipment
    reach: float
    interval: float  # s between two shots
    spread_deg: float  # the standard deviation of a shot's direction
    dose: float  # of one hit, where 1 incapacitates


@dataclass(frozen=True)
class Role:
    name: str
    title: str
    work: str  # one of WORKS: what a bot does in this role, and what keeps a trainee on duty
    card: tuple[str, ...]  # the duty card, step by step
    tasks: tuple[str, ...]  # those of `sim.commands.TASKS` that the role may perform
    equipment: tuple[tuple[str, int], ...]  # each kind, and how many
    person_type: str  # the name of one of `sim.crowd.population.PERSON_TYPES`
    team: str = ""  # "red" or "blue", for a role that exists only in a security incident
    weapons: tuple[Weapon, ...] = ()

    @property
    def side(self) -> str:
        """In a security incident, all the ship's crew are of the blue team."""
        return self.team or ("blue" if self.is_crew else "")

    @property
    def is_crew(self) -> bool:
        return self.work != "escape"


@dataclass(frozen=True)
class Post:
    name: str
    role: Role
    place: Place
    heading: float  # radians from +x towards +y
    rooms: tuple[int, ...]  # to search, to fight fire in or to give first aid in
    station: int | None  # an index into the ship's muster stations
    pointing: float | None  # the way in which a guide sends people, as a heading


@dataclass(frozen=True)
class Casualty:
    group: int  # of one person
    triage: str  # one of TRIAGE_COLOURS
