"""Whether a hypothesis is still a whole sentence."""

from functools import reduce
from operator import or_

import tensorflow as tf

from keras_nli.decoding.checks.alignment import shifted
from keras_nli.decoding.checks.pair import (
    JOINERS,
    NUMBER,
    PAUSES,
    Pair,
    Parts,
    some,
    surely_verbs,
)
from keras_nli.decoding.words import END, START, Words
from keras_nli.english import word_lists as lists
from keras_nli.english.irregular_verbs import PARTICIPLES
from keras_nli.english.word_lists import one_of

LEAST_WORDS = 3
_RELATIVES = one_of("which who")
# A sentence can stop before one of these. The prepositions left out belong to the word before.
_OPENERS = (lists.PREPOSITIONS - one_of("of into onto between about per")) | one_of(
    "last next every yesterday today tomorrow tonight again when following"
)


def is_malformed(pair: Pair) -> tf.Tensor:
    said, edit = pair.said, pair.edit
    is_doubled = (said.texts == shifted(said.texts, 1)) & said.match(r"\pL+")
    may_be_verb = said.match(r"\pL+s|'\pL+") & ~shifted(said.among(PAUSES, {END, "of"}), 1)
    may_be_verb |= surely_verbs(said) | said.among(lists.PRONOUNS)
    misfits = said.match("a") & shifted(said.match("(?:[ai]|e[^u]|o[^n]).*"), 1)
    misfits |= said.match("an") & shifted(said.match("[^aeiouh0-9].*") & ~said.is_name, 1)
    return (
        some(is_doubled | misfits & shifted((edit.steps != 1) | edit.is_general, 1))
        | (_count(said.match('"') & edit.is_firm) % 2 == 1)
        | some(said.match('"') & (~edit.is_firm | some(edit.steps < 0)))
        | some(surely_verbs(pair.given)) & ~some(may_be_verb)
        | (_count(said.match(r"\(")) != _count(said.match(r"\)")))
        | (_count(said.match(r".*[\pL\pN].*")) < LEAST_WORDS)
        | (_count(edit.is_firm & said.is_content) > _count(pair.told))  # A place comes twice.
        | some(shifted(pair.given.match(END), 1) & pair.given.match(r"\?"))
    )


def bad_joins(pair: Pair) -> tf.Tensor:
    """The hypothesis's words that follow a cut in mid-phrase, or go on from within one."""
    given, kept = pair.given, pair.edit.kept
    is_active = some(given.match("by") & ~kept & shifted(kept, -1) & shifted(kept, 1))
    kept |= is_active & given.among(lists.BE)  # The "was" of a passive that it undoes.
    kept |= some(pair.is_supplied) & given.among(lists.DO)  # Nor has a new passive a "does".
    is_lifted = given.among(_RELATIVES) & shifted(given.match(","), -1) & ~kept & shifted(kept, 1)
    is_sound = _may_leave(pair, kept) & _may_land(pair, kept, is_active, some(is_lifted))
    is_sound |= pair.shares_subject | _skips_aside(pair) | _drops_word(pair)
    # "The mill, which burnt, is shut" gives "The mill burnt", and no more.
    is_sound |= pair.edit.source(is_lifted, -1) & (pair.edit.steps == 3)
    return (pair.edit.steps != 1) & ~is_sound | some(is_lifted) & pair.said.match(",")


def _may_leave(pair: Pair, kept: tf.Tensor) -> tf.Tensor:
    """For each word, whether the one before it ends a phrase of the sentence."""
    given, phrases = pair.given, pair.phrases
    is_end = shifted(given.among(PAUSES, JOINERS, {END}) | _openers(pair) | kept, 1)
    is_hanging = given.among(lists.PREPOSITIONS, lists.ARTICLES, lists.AUXILIARIES, JOINERS)
    is_listed = phrases.any(given.match(",") & kept) & ~phrases.any(surely_verbs(given))
    is_hanging |= is_listed & shifted(given.match(",|and"), 1)  # The list would stay open.
    is_range = given.match(NUMBER) & shifted(given.match("to|and|,"), 1)  # "5 to 10"
    is_hanging |= is_range & shifted(given.match(NUMBER), 2)
    may_leave = pair.edit.left(is_end & ~is_hanging | given.match(START))
    return may_leave | shifted(pair.said.match("that"), -1)


def _may_land(pair: Pair, kept: tf.Tensor, is_active: tf.Tensor, lifts: tf.Tensor) -> tf.Tensor:
    """For each word, whether it opens a phrase of the sentence that can stand there."""
    given, said, edit = pair.given, pair.said, pair.edit
    is_first = edit.left(given.match(START))
    is_noun = given.match("the") | given.is_name & ~shifted(given.is_name, -1)
    is_start = given.among(PAUSES, JOINERS, {START}) | given.among(lists.TIMES) & pair.is_past
    may_start = edit.source(is_start, -1) | edit.source(is_noun) & lifts
    # What follows a comma or an "and" may be only the rest of a list.
    is_main = Parts(said.among(_RELATIVES, {"that"})).is_first
    has_verb = some(is_main & surely_verbs(said)) | said.among(lists.PRONOUNS)[:, 1:2]
    may_start &= has_verb & ~said.match("to") | ~edit.source(given.match(",|and|but"), -1)

    # A "to", a "with" or an "under 50" would come to belong to another word.
    is_free = _openers(pair) & ~given.match("to|from|with") & ~pair.limits
    is_free |= given.among(_OPENERS) & shifted(kept, -1)  # The word before it has only moved.
    may_go_on = edit.source(given.among(PAUSES, JOINERS, {END}) | is_free | pair.conditions)
    may_go_on |= pair.follows_be | said.match("not|never")
    may_go_on |= shifted(said.match("that") & ~edit.is_firm, -1) & may_start

    # In another voice, or with a converse, the parties change places.
    is_turned = some(pair.is_supplied | edit.is_converse) | is_active
    is_party = edit.source(kept | is_start | given.match("by|from|to"), -1) & is_turned
    is_awaited = shifted(said.match("that|to|from") | edit.is_converse, -1)
    is_moved = is_party & (is_first | is_awaited | (edit.steps < 0))
    return tf.where(is_first, may_start, may_go_on) | is_moved


def _skips_aside(pair: Pair) -> tf.Tensor:
    given, edit = pair.given, pair.edit
    is_enclosed = edit.left(given.match("[,(]"), 1) & edit.source(given.match("[,)]"), -1)
    return is_enclosed & (edit.steps > 2)


def _drops_word(pair: Pair) -> tf.Tensor:
    """The word after an adverb that has gone, or the noun after such an adjective."""
    given, said, edit = pair.given, pair.said, pair.edit
    is_adjective = given.is_content & ~given.is_name & ~given.match(NUMBER)
    is_adjective &= shifted(given.among(lists.ARTICLES) | given.match(NUMBER), -1)
    is_noun = said.is_content & ~said.among(lists.PREPOSITIONS, lists.LIGHT_NOUNS)
    is_adverb = _adverbs(given) & ~shifted(given.match(START), -1)
    drops = edit.source(is_adjective, -1) & is_noun | edit.source(is_adverb, -1)
    return drops & (edit.steps == 2) & pair.may_weaken


def _openers(pair: Pair) -> tf.Tensor:
    """The sentence's words that open a phrase which it can spare. A rule can spare none."""
    return (pair.given.among(_OPENERS) | _adverbs(pair.given)) & ~pair.is_general


def _adverbs(words: Words) -> tf.Tensor:
    return words.match(r"\pL{4,}ly") & ~words.is_name


def bad_verbs(pair: Pair) -> tf.Tensor:
    """The hypothesis's words at which a new passive or a new "is" goes wrong."""
    given, said, edit = pair.given, pair.said, pair.edit
    is_participle = said.match(r"\pL+(?:ed|ing)") | said.among(PARTICIPLES.values())
    is_participle &= pair.is_passive | ~some(surely_verbs(given))  # As a caption lacks its "is".
    is_apposed = edit.source(given.match(","), -1) & ~said.among(lists.PREPOSITIONS, _RELATIVES)
    is_apposed &= ~_adverbs(said)
    is_named = edit.left(given.match(","), 1) & said.is_name[:, 1:2]  # "Our chief, Bo, left"
    is_apposed |= is_named & edit.source(given.match(START), -1) & said.among(lists.DEFINITE)
    is_modal = said.among(lists.MODALS, {"to"})
    is_modal |= said.match("not|never") & shifted(is_modal, -1)
    fits_be = is_participle | is_apposed | said.match("being|not|never")
    is_changed = said.is_content & edit.is_firm & (said.texts != edit.source(given.texts))
    is_changed &= ~(edit.is_general | edit.is_converse | edit.source(given.match("by"), 1))
    is_doer = shifted(said.match("by") & ~edit.is_firm, -1)

    is_reported = said.match("that") & shifted(said.inflect(lists.SAYING | lists.SUPPOSING), -1)
    parts = Parts(said.match(",") | is_reported)
    is_subject = parts.any(pair.is_passive) & ~parts.after(pair.is_supplied)
    is_past_head = parts.after(said.among(lists.AUXILIARIES, {"of"}))
    is_head = is_subject & ~is_past_head & shifted(is_past_head, 1) & ~said.is_name
    is_plural = said.match(r"\pL+[^su]s|people|children|\pL*men")
    disagrees = said.match("is|was|has") & parts.any(is_head & is_plural)
    disagrees |= said.match("are|were|have") & parts.any(is_head & ~is_plural)
    is_tied = said.match("from|with|and") | said.match("for") & ~shifted(said.match(NUMBER), 1)
    faults = [
        pair.follows_be & ~fits_be,
        some(pair.follows_be & is_apposed) & shifted(said.match(","), -1) & surely_verbs(said),
        pair.is_supplied & (said.match("be") != shifted(is_modal, -1)),
        is_changed & ~pair.follows_be,
        is_doer & (edit.is_firm & (edit.steps >= 0) | said.among(lists.OBJECT_FORMS)),
        pair.is_passive & said.inflect(lists.NO_PASSIVE),
        disagrees & ~edit.is_firm,
        # What followed the object may be said of it or of the verb, so it cannot safely move.
        is_subject & said.among(_OPENERS, lists.CONDITIONS, PAUSES, JOINERS),
        is_subject & _adverbs(said) & shifted(pair.is_supplied, 1),
        some(pair.is_passive) & is_tied & (edit.steps > 1),
    ]
    return reduce(or_, faults)


def _count(words: tf.Tensor) -> tf.Tensor:
    return tf.math.count_nonzero(words, axis=1, keepdims=True)
