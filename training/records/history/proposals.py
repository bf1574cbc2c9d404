"""Learning objectives for the lesson generator, from a trainee's weakest competences."""

from typing import NamedTuple

from training.records.history.progress import RECENT, Progress

# For each competence, a learning objective whose generated lessons assess it. Ties go to the earlier.
PRACTICE = {
    "C1": "escape",
    "C2": "search-cabins",
    "C5": "fight-fire",
    "C6": "guide-passengers",
    "C7": "count-heads",
    "C3": "hold-post",
    "C4": "keep-searching",
    "triage": "triage",
}


class Proposal(NamedTuple):
    objective: str  # for `training.generator.generate`
    competence: str  # its code
    reason: str  # such as "C2 was met in 1 of the last 4 attempts that showed it"


def propose(progress: Progress, most: int = 2) -> list[Proposal]:
    """First what was missed of late, the worst first; then what was never observed; then what was observed least."""
    observations = progress.observations

    def strength(code: str) -> tuple[int, float, list[bool]]:
        if not (seen := observations.get(code)):
            return 1, 0, []
        recent = seen[-RECENT:]
        return (2, len(seen), []) if all(recent) else (0, sum(recent) / len(recent), recent[::-1])

    weakest = sorted(PRACTICE, key=strength)[:most]
    return [Proposal(PRACTICE[code], code, _reason(code, observations.get(code, [])[-RECENT:])) for code in weakest]


def _reason(code: str, recent: list[bool]) -> str:
    if not recent:
        return f"{code} has never been observed"
    if len(recent) == 1:
        return f"{code} was {'met' if recent[0] else 'not met'} in the one attempt that showed it"
    return f"{code} was met in {sum(recent)} of the last {len(recent)} attempts that showed it"
