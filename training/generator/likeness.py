"""Tells apart lessons whose titles or briefs are the same, by the first of their traits in which they differ."""

from collections import defaultdict
from collections.abc import Callable, Sequence

from training.generator.draft import TRAITS, Draft


def tell_apart(drafts: Sequence[Draft]) -> None:
    for trait in TRAITS:
        for draft in _differing(drafts, trait, lambda draft: draft.title):
            draft.title += f", {draft.traits[trait].phrase}"
        for draft in _differing(drafts, trait, lambda draft: draft.brief):
            draft.story.append(draft.traits[trait].sentence)


def _differing(drafts: Sequence[Draft], trait: str, words: Callable[[Draft], str]) -> list[Draft]:
    """Those that have the same words as another, which is unlike them in that trait."""
    alike = defaultdict[str, list[Draft]](list)
    for draft in drafts:
        if trait in draft.traits:
            alike[words(draft)].append(draft)
    return [draft for same in alike.values() if len({each.traits[trait] for each in same}) > 1 for draft in same]
