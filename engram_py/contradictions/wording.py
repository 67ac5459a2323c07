"""Whether one memory's title asks for what another's refuses."""

from itertools import pairwise, product

from engram_py.contradictions.phrases import (
    Phrase,
    capitalised_runs,
    names_in,
    phrases_of,
    words_in,
)
from engram_py.contradictions.stance import Refusal, Stance

# "Before a deploy" is no longer about a deploy alone.
_TURNING = ("without", "outside", "before", "after", "unless", "until")
_PURPOSE = ("for", "as")
# In words. A longer title is about more than any one name in it.
_SHORT_TITLE, _BESIDE_A_NAME = 6, 2


def asks_for_refused(asker: Stance, refuser: Stance) -> bool:
    return any(_goes_against(asker, refusal, refuser) for refusal in refuser.refusals)


def _goes_against(asker: Stance, refusal: Refusal, refuser: Stance) -> bool:
    refused = [refusal.thing, *refusal.setting]
    if asker.wanted_words.isdisjoint(words_in(refused)):
        return False
    if any(set(own.thing.words) <= set(refusal.thing.words) for own in asker.refusals):
        return False
    if _differ_in_one_place(refused, asker.wanted) or not _shares_choice(asker, refusal):
        return False
    if refusal.is_rule:
        return _breaks_rule(asker, refusal)
    return _takes_option(asker, refusal, refuser)


def _shares_choice(asker: Stance, refusal: Refusal) -> bool:
    """The rule "Indent with tabs, not spaces" says nothing of spaces in file names."""
    if not refusal.choice or asker.wanted_words <= words_in([refusal.thing, *refusal.setting]):
        return True
    said = words_in(phrases_of(asker.memory.title))
    return not said.isdisjoint(refusal.choice.difference(refusal.thing.words))


def _breaks_rule(asker: Stance, rule: Refusal) -> bool:
    """It names the whole thing and the rule's subject, and touches every part of the setting."""
    wanted = asker.wanted_words
    if wanted.isdisjoint(rule.thing.words):
        return False
    # Any long title may hold one ordinary word.
    is_one_word = len(rule.thing.words) == 1 and not rule.setting
    if is_one_word and len(wanted) > _SHORT_TITLE and rule.thing.words[0] not in asker.name_words:
        return False
    said = wanted | words_in(phrases_of(" ".join(asker.statements)))
    subject = words_in(phrase for phrase in rule.setting if not phrase.preposition)
    return said.issuperset([*rule.thing.words, *subject]) and all(
        not said.isdisjoint(phrase.words) for phrase in rule.setting
    )


def _takes_option(asker: Stance, option: Refusal, refuser: Stance) -> bool:
    wanted = asker.wanted_words
    refused = words_in([option.thing, *option.setting])
    if refused <= wanted:
        return True
    alternative = words_in(phrases_of(refuser.memory.instead)) - refused
    if alternative and 2 * len(alternative & wanted) >= len(alternative):
        return False
    # "Boss AI that reads the controller" turns down one sort of boss AI.
    sort = words_in(phrase for phrase in option.setting if phrase.preposition == "that")
    if sort and sort.isdisjoint(wanted):
        return False
    shared = refused & wanted
    thing = set(option.thing.words)
    # In "X for Y", Y is a need that both memories have, however they meet it.
    need = words_in(phrase for phrase in option.setting if phrase.preposition in _PURPOSE)
    named = _shared_names(asker, refuser, shared) - need
    if named and len(refused) <= _SHORT_TITLE and len(thing - named) <= _BESIDE_A_NAME:
        common = (wanted & refuser.all_words) | (refused & asker.all_words)
        return not option.setting or bool(common - named)
    is_set_alike = all(not asker.all_words.isdisjoint(phrase.words) for phrase in option.setting)
    return len(shared) >= 2 and 2 * len(thing & wanted) >= len(thing) and is_set_alike


def _shared_names(asker: Stance, refuser: Stance, shared: set[str]) -> set[str]:
    """Only whole ones count: "AWS Shield" and "AWS Cloud Map" are different things."""
    titles = (asker.wanted_text, refuser.memory.title)
    names = [name for title in titles for name in names_in(title) if name <= shared]
    longer = [run for run in capitalised_runs(refuser.memory.title) if not run <= shared]
    return set().union(*(name for name in names if not any(name <= run for run in longer)))


def _differ_in_one_place(refused: list[Phrase], wanted: list[Phrase]) -> bool:
    """Whether each has a word of its own at the same place: "in production" and "in staging"."""
    only_refused = words_in(refused) - words_in(wanted)
    only_wanted = words_in(wanted) - words_in(refused)
    if any(p.preposition in _TURNING and not only_refused.isdisjoint(p.words) for p in refused):
        return True
    for ours, theirs in product(refused, wanted):
        prepositions = {ours.preposition, theirs.preposition}
        if len(prepositions) > 1 and not prepositions.isdisjoint(_TURNING):
            if set(ours.words) & set(theirs.words):
                return True
        elif _is_same_place(ours, theirs) and (
            only_refused.intersection(ours.words) and only_wanted.intersection(theirs.words)
        ):
            return True
    return bool(_qualified(refused, only_refused) & _qualified(wanted, only_wanted))


def _is_same_place(ours: Phrase, theirs: Phrase) -> bool:
    if ours.preposition in _PURPOSE and theirs.preposition in _PURPOSE:
        return True
    return bool(ours.preposition) and ours.preposition == theirs.preposition


def _qualified(phrases: list[Phrase], by: set[str]) -> set[str]:
    """The words that follow one of these, as "point" does in "floating point"."""
    return {word for phrase in phrases for before, word in pairwise(phrase.words) if before in by}
