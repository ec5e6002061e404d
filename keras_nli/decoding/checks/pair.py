"""A sentence and its hypothesis, with what both kinds of check need to know of them."""

from functools import cached_property

import tensorflow as tf

from keras_nli.decoding.checks.alignment import align, shifted
from keras_nli.decoding.words import START, Words
from keras_nli.english import word_lists as lists
from keras_nli.english.irregular_verbs import PAST_TENSES
from keras_nli.english.word_lists import any_of, one_of

PAUSES = one_of(", ; : ( ) \u2013 \u2014")
JOINERS = one_of("and but so while") | lists.REASONS
NUMBER = rf"\PL*\pN.*|{any_of(lists.NUMBER_WORDS)}"
DATE = rf"(?:1\d|20)\d\d|May|{any_of(lists.MONTHS + lists.WEEKDAYS)}|(?:year|quarter|month|week)"


class Pair:
    """Tensors are (pairs, words) of the sentence or of the hypothesis, or else (pairs, 1)."""

    def __init__(self, given: Words, said: Words) -> None:
        self.given, self.said, self.edit = given, said, align(given, said)
        self.told = self.edit.kept & given.is_content
        self.phrases = Parts(given.among(JOINERS, PAUSES))
        self.is_supplied = said.among(lists.BE) & ~self.edit.is_firm  # As in a new passive.

    @cached_property
    def is_past(self) -> tf.Tensor:
        given = self.given
        is_present = given.among(lists.MODALS, one_of("am is are has have do does"))
        # "Unused days expire" and "entries sent by post count" have no past tense.
        is_participle = shifted(given.match(START), -1) | shifted(given.match("by"), 1)
        is_verb = _is_past(given) & ~is_participle
        return some(is_verb) & ~some(is_present) | some(given.match("was|were|did"))

    @cached_property
    def is_general(self) -> tf.Tensor:
        """Whether it may state a rule, as "Members travel free" does. Then every word counts."""
        given = self.given
        is_definite = given.among(lists.DEFINITE, lists.PRONOUNS) | given.match(NUMBER)
        is_under_way = given.match("is|are") & shifted(given.match(r"\pL+ing"), 1)
        is_event = self.is_past | some(is_under_way | given.match("will|has|have"))
        is_rate = some(given.match(NUMBER)[:, 2:])  # "It lasts ten hours" only "in the cold".
        return ~is_event & (is_rate | ~is_definite[:, 1:2])

    @cached_property
    def may_weaken(self) -> tf.Tensor:
        """Whether a word may say less anywhere in the sentence."""
        turns = self.turns_clause | self.turns_phrase | self.conditions
        return ~(some(turns | self.given.among(lists.HEDGES, one_of("than"))) | self.is_general)

    @cached_property
    def turns_clause(self) -> tf.Tensor:
        """Words after which saying less says more, as far as their clause goes."""
        words = lists.NEGATIONS - {"without"}, lists.NEAR_NEGATIONS, lists.ONLY
        return self.given.among(*words, lists.PERMISSIONS, one_of("between both either"))

    @cached_property
    def turns_phrase(self) -> tf.Tensor:
        given = self.given
        is_superlative = given.match(r"\pL{2,}est|least") & shifted(given.among(lists.DEFINITE), -1)
        is_whole = given.among(lists.UNIVERSALS, lists.ORDINALS[:1]) | is_superlative
        is_deed = given.among(lists.DEEDS) & shifted(given.match(f"an?|{NUMBER}"), 1)
        return given.inflect(lists.DENIALS) & ~is_deed | is_whole & ~shifted(given.match(DATE), 1)

    @cached_property
    def limits(self) -> tf.Tensor:
        return self.given.among(lists.BOUNDS) & shifted(self.given.match(NUMBER), 1)

    @cached_property
    def conditions(self) -> tf.Tensor:
        """It rained in "when it rained", but need not in "when it rains"."""
        is_open = self.given.match("when|once|after|upon|while|where") & ~self.is_past
        is_inverted = self.given.match("should|had") & shifted(self.given.match(START), -1)
        return self.given.among(lists.CONDITIONS) | is_open | is_inverted

    @cached_property
    def shares_subject(self) -> tf.Tensor:
        """Where "She sang and left" goes on as "She left"."""
        given, edit = self.given, self.edit
        is_verb = surely_verbs(given) | given.match(r"\pL+s")
        is_parallel = edit.left(is_verb, 1) & edit.source(is_verb)
        # In "was ready and signed", the "was" may belong to both.
        has_own = edit.source(given.among(lists.AUXILIARIES))
        is_parallel &= has_own | ~edit.left(given.among(lists.BE), 1)
        is_parallel |= edit.left(given.among(lists.MODALS))
        return is_parallel & edit.source(given.match("and|but"), -1) & (edit.steps > 2)

    @cached_property
    def follows_be(self) -> tf.Tensor:
        is_negative = shifted(self.is_supplied, -1) & self.said.match("not|never")
        return shifted(self.is_supplied | is_negative, -1)

    @cached_property
    def is_passive(self) -> tf.Tensor:
        """The verb of a new passive, which comes after a word that it stood before."""
        has_turned = tf.cumsum(tf.cast(self.edit.steps < 0, tf.int32), axis=1) > 0
        return self.follows_be & has_turned & ~self.said.among(lists.DETERMINERS)


class Parts:
    """The stretches of each sentence, of which a new one opens wherever `opens` is true."""

    def __init__(self, opens: tf.Tensor) -> None:
        numbers = tf.cumsum(tf.cast(opens, tf.int32), axis=1)
        rows, width = tf.unstack(tf.shape(opens), 2)
        self.is_first = numbers == 0
        self._ids = numbers + (width + 1) * tf.range(rows)[:, None]
        self._count, self._places = rows * (width + 1), tf.range(width)

    def any(self, words: tf.Tensor) -> tf.Tensor:
        """Whether each word's part has one of these."""
        return self._first(words) < tf.int32.max

    def after(self, words: tf.Tensor) -> tf.Tensor:
        """Whether each word is one of these, or follows one in its part."""
        return self._first(words) <= self._places

    def _first(self, words: tf.Tensor) -> tf.Tensor:
        places = tf.where(words, self._places, tf.int32.max)
        return tf.gather(tf.math.unsorted_segment_min(places, self._ids, self._count), self._ids)


def _is_past(words: Words) -> tf.Tensor:
    return words.match(r"\pL{2,}[^e]ed|used|had") | words.among(PAST_TENSES.values())


def surely_verbs(words: Words) -> tf.Tensor:
    """Those that surely are, with a tense."""
    is_present = words.match(r"\pL+s") & shifted(words.among(lists.DETERMINERS - {"that"}), 1)
    is_tensed = _is_past(words) | is_present | words.among(lists.AUXILIARIES, {"says"})
    before_no_verb = lists.DETERMINERS - {"this", "that"}, {"being"}
    return is_tensed & ~shifted(words.among(*before_no_verb), -1)


def some(words: tf.Tensor) -> tf.Tensor:
    return tf.reduce_any(words, axis=1, keepdims=True)
