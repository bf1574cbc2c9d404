"""Fills the debrief's page."""

import math
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from files.report import write_report
from training.debrief import charts, maps, security
from training.debrief.comparison import is_comparable
from training.debrief.facts import Facts
from training.debrief.names import PAGE
from training.debrief.timeline import who_is
from training.objectives import COMPETENCES, lesson_of


def write_page(facts: Facts, folder: Path) -> None:
    log, bot_log = facts.log, facts.bot.log if facts.bot else None
    lesson, trainees = lesson_of(log.scenario), len(log.trainees)
    named = log.name_of(0) != "Trainee 1"
    write_report(
        folder / PAGE,
        Path(__file__).with_name(PAGE),
        **vars(facts),
        title=f"Debrief: {facts.assessment.title}",
        ship=log.scenario.layout.ship.name,
        role=log.role_of(0).title if trainees else None,
        role_titles={
            role.name: role.title for role in (log.scenario.role, *(post.role for post in log.scenario.posts))
        },
        names={who_is(log, avatar): log.name_of(avatar) for avatar in log.trainees if trainees > 1 or named},
        named=named,
        posts=[log.post_of(avatar) if log.is_team else None for avatar in log.trainees],
        comparable=is_comparable(log),
        briefing=lesson.briefing if lesson else "",
        summary=log.summary,
        whole=log.whole,
        tagged=bool(log.snapshots[-1].room_tags),
        competences=COMPETENCES,
        evacuation=charts.evacuation_chart(log, bot_log),
        exposures=[charts.exposure_charts(log, avatar) for avatar in range(trainees)],
        decks=maps.deck_maps(log, bot_log),
        heat_maps=security.heat_maps(log),
        plot_width=charts.PLOT_WIDTH,
        map_width=maps.MAP_WIDTH,
        stay_levels=maps.STAY_LEVELS,
        crowd_levels=maps.CROWD_LEVELS,
        hotspots_shown=maps.HOTSPOTS_SHOWN,
        clock=_clock,
        percent=_percent,
        figures=_figures,
        fate=_fate,
    )


def _figures(summary: Mapping[str, Any], *others: Mapping[str, Any]) -> dict[str, object]:
    """It has the same rows as the `others`, beside which it is to stand."""
    detained = summary.get("detained", 0)
    return {
        "Safe": f"{summary['evacuated']} of {summary['people']}",
        "Injured": "not known" if summary.get("partial") else summary["injured"],
        "Dead": summary["dead"],
        **({"Detained": detained} if any(each.get("detained") for each in (summary, *others)) else {}),
        "Unaccounted for": summary["remaining"] - detained,
        "Alarm": _clock(summary["alarm_time"]) or "never",
        "Last to reach safety": _clock(summary["evacuation_time"]) or "nobody",
    }


def _fate(trainee: Mapping[str, Any]) -> str:
    match trainee["outcome"]:
        case "evacuated":
            goal = trainee["exit"] or "safety"
            return f"reached {goal} at {_clock(trainee['time'])}, with {trainee['health']:.0%} health"
        case "dead":
            return f"was overcome at {_clock(trainee['time'])} (cause: {trainee['cause'] or 'not known'})"
    if trainee.get("detained"):
        return f"was detained, with {trainee['health']:.0%} health"
    ending = "left before the end" if trainee.get("away") else "was still aboard at the end"
    return f"{ending}, with {trainee['health']:.0%} health"


def _percent(share: float) -> str:
    """Rounded down, so that a score just short of the pass mark does not read as equal to it."""
    return f"{math.floor(share * 100 + 1e-6)}%"


def _clock(seconds: float | None) -> str:
    return "" if seconds is None else "{}:{:02}".format(*divmod(round(seconds), 60))
