"""How urgent a flagged review is, and why. The order follows New York City's rules."""

from collections.abc import Collection
from dataclasses import dataclass
from typing import NamedTuple

_SEVERE_SYMPTOMS = {"neurologic": "neurologic signs", "bloody_stool": "bloody stool"}
# Most infections take at least this long, so a quicker onset less often points at the meal blamed.
# Toxins do act sooner, which is why onset raises a review's rank and never filters.
_INCUBATION_HOURS = 10

PRIORITY_NAMES = {1: "Severe", 2: "Cluster", 3: "Several ill", 4: "Late onset", 5: "Other"}


@dataclass(frozen=True)
class Signals:
    symptoms: Collection[str] = ()
    sought_care: bool | None = None
    cluster_reviewers: int | None = None
    is_multiple: bool = False
    onset_hours: float | None = None
    is_back_after_verdict: bool = False
    is_edited_since_flag: bool = False
    is_withdrawn: bool = False


class Ranking(NamedTuple):
    priority: int
    urgency: int
    reasons: str


def severe_signs(symptoms: Collection[str], sought_care: bool | None) -> list[str]:
    signs = [words for symptom, words in _SEVERE_SYMPTOMS.items() if symptom in symptoms]
    return [*signs, "medical care sought"] if sought_care else signs


def rank(signals: Signals) -> Ranking:
    """The strongest ground gives the priority; weaker ones order reviews within it."""
    signs = ", ".join(severe_signs(signals.symptoms, signals.sought_care))
    onset = signals.onset_hours or 0
    grounds = [
        (bool(signs), f"severe: {signs}"),
        (bool(signals.cluster_reviewers), f"in a cluster of {signals.cluster_reviewers} reviewers"),
        (signals.is_multiple, "two or more ill"),
        (onset >= _INCUBATION_HOURS, f"onset after {onset:g} hours"),
    ]
    remarks = [
        (not any(holds for holds, _ in grounds), "illness reported"),
        (signals.is_back_after_verdict, "edited after a verdict"),
        (signals.is_edited_since_flag, "edited since it was flagged"),
        (signals.is_withdrawn, "flagged by an earlier model only"),
    ]
    holding = [place for place, (holds, _) in enumerate(grounds, start=1) if holds]
    return Ranking(
        priority=min(holding, default=len(grounds) + 1),
        urgency=sum(2 ** (len(grounds) - place) for place in holding),
        reasons="; ".join(words for holds, words in grounds + remarks if holds),
    )
