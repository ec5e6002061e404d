"""Whether a hypothesis says more than its sentence does."""

from functools import reduce
from operator import or_

import tensorflow as tf

from keras_nli.decoding.checks.alignment import shifted
from keras_nli.decoding.checks.pair import (
    DATE,
    JOINERS,
    NUMBER,
    Pair,
    Parts,
    some,
)
from keras_nli.english import word_lists as lists
from keras_nli.english.word_lists import one_of

# A hypothesis needs these for another voice or an apposition.
_SUPPLIED = lists.BE | lists.ARTICLES | lists.HAVE | lists.DO | one_of("by that ,")


def inventions(pair: Pair) -> tf.Tensor:
    """The hypothesis's words that the sentence gives no ground for."""
    said, edit = pair.said, pair.edit
    is_bound = said.among(lists.LOWER_BOUNDS) & shifted(said.match(NUMBER), 1)
    is_due = said.among(_SUPPLIED) | is_bound | said.match("to|from") & some(edit.is_converse)
    is_vague = edit.source(pair.given.among(lists.BOUNDS, lists.ROUGHLY), -1)
    is_bounded = shifted(is_bound & edit.is_new, -1)
    is_weaker = edit.is_general | is_bounded
    # 70 are "at least 70" but not "more than 70", and a date or a set fine has no bound at all.
    is_exact = ~edit.is_general & ~shifted(said.match("at least"), -1)
    is_exact |= edit.source(pair.given.match(DATE)) | some(pair.given.among(lists.MODALS))
    # Whoever "sold to" must be the one that was "bought from".
    has_turned = edit.source(pair.given.match("to|from"), -1)[:, 1:2] & ~some(pair.is_supplied)
    return (
        edit.is_new & ~is_due
        | is_bounded & is_exact
        | is_weaker & (is_vague | ~pair.may_weaken)
        | edit.is_converse & ~(has_turned & pair.may_weaken)
    )


def loses_scope(pair: Pair) -> tf.Tensor:
    """Whether it loses a negation, a condition, a limit or a source, or what one governs."""
    given, kept, told, phrases = pair.given, pair.edit.kept, pair.told, pair.phrases
    is_comma = given.match(",")
    clauses = Parts(
        given.among(JOINERS - {"and"}, {";"}) | is_comma & shifted(given.match("and"), 1)
    )

    def breaks(parts: Parts, words: tf.Tensor, is_due: tf.Tensor) -> tf.Tensor:
        """Whether one of `words` or any content after it in its part is due, and lost."""
        is_bearing = given.is_content | given.among(lists.PRONOUNS)
        return (words | parts.after(words) & is_bearing) & is_due & ~kept

    def is_touched(parts: Parts, words: tf.Tensor) -> tf.Tensor:
        is_cut_off = words & shifted(told, -1) & ~some(pair.shares_subject)
        return parts.any(parts.after(words) & told | is_cut_off)

    is_limit = given.among(lists.ONLY, one_of("without or nor than weekdays weekends"))
    is_limit |= pair.limits
    is_doubt = given.inflect(lists.SUPPOSING) | given.among(lists.MODALS)
    is_doubt |= given.inflect(lists.SAYING) & shifted(given.match("that"), 1)
    is_told = phrases.any(told) & ~(phrases.is_first & some(pair.shares_subject))
    # "In theory" and "for members" take the truth along, where "in May" does not.
    opening = phrases.is_first & given.among(lists.PREPOSITIONS)[:, 1:2]
    is_idle = some(opening & given.match(f"{DATE}|after|despite|during")) & pair.may_weaken
    faults = [
        breaks(clauses, pair.turns_clause, is_touched(clauses, pair.turns_clause)),
        breaks(phrases, pair.turns_phrase, is_touched(phrases, pair.turns_phrase)),
        breaks(clauses, pair.conditions, True),
        breaks(phrases, is_limit, is_told),
        given.among(lists.HEDGES) & is_told & ~kept,
        is_doubt & clauses.any(clauses.after(is_doubt) & told) & ~kept,
        given.match("said|says?|told|according") & ~kept,
        opening & ~is_idle & given.is_content & ~kept,
    ]
    # "We do not take cheques" does not say that nobody does.
    is_habit = ~some(pair.is_past | given.among(lists.MODALS, lists.HAVE))
    needs_doer = some(pair.turns_clause & kept) | is_habit
    loses_doer = some(pair.is_passive) & needs_doer & ~some(pair.said.match("by"))
    return some(reduce(or_, faults)) | loses_doer
