"""Which word of its sentence each word of a hypothesis stands for."""

from typing import NamedTuple

import tensorflow as tf

from keras_nli.decoding.words import Words, looked_up
from keras_nli.english.relations import CONVERSES, KINDS
from keras_nli.english.word_lists import LOWER_BOUNDS, OBJECT_FORMS
from keras_nli.text.whole_words import run_lengths

_CONVERSES = {verb: other for verb, (_, other, _) in CONVERSES.items()}


class Alignment(NamedTuple):
    """Each field is (pairs, hypothesis words), unless it says otherwise."""

    places: tf.Tensor  # In the sentence.
    is_new: tf.Tensor  # It has no place.
    is_firm: tf.Tensor  # It has one, and is no "the" or "is" that came without its neighbours.
    previous: tf.Tensor  # Where in the hypothesis the last firm word before it stands.
    is_general: tf.Tensor  # As "vehicle" is for "van", or "more than 200" for "260".
    is_converse: tf.Tensor  # As "sold" is for "bought".
    kept: tf.Tensor  # (pairs, sentence words)

    def source(self, values: tf.Tensor, offset: int = 0) -> tf.Tensor:
        """For each word, the sentence's value at its place, or that far from it."""
        return tf.gather(shifted(values, offset), self.places, batch_dims=1)

    def left(self, values: tf.Tensor, offset: int = 0) -> tf.Tensor:
        """The same for the last firm word before it, where the hypothesis left the sentence."""
        return tf.gather(self.source(values, offset), self.previous, batch_dims=1)

    @property
    def steps(self) -> tf.Tensor:
        """How far each firm word is from the one before, in the sentence. Others have 1."""
        before = tf.gather(self.places, self.previous, batch_dims=1)
        return tf.where(self.is_firm, self.places - before, 1)


def align(given: Words, said: Words) -> Alignment:
    def equal(own: tf.Tensor, other: tf.Tensor) -> tf.Tensor:
        return (own[:, :, None] == other[:, None]) & (own != "")[:, :, None]

    same = equal(said.roots, given.roots)  # (pairs, hypothesis words, sentence words)
    same |= equal(said.texts, looked_up(given.texts, OBJECT_FORMS, ""))
    is_lacking = ~tf.reduce_any(same, axis=2, keepdims=True)
    bounds = tf.where(shifted(said.among(LOWER_BOUNDS), -1), _values(said), float("nan"))
    shares = bounds[:, :, None] / _values(given)[:, None]
    is_rounded = (shares > 0.5) & (shares < 1)  # "More than 200" would mislead about 250,000.
    general = is_lacking & (equal(said.texts, looked_up(given.texts, KINDS, "")) | is_rounded)
    converse = is_lacking & equal(said.texts, looked_up(given.texts, _CONVERSES, ""))

    runs = run_lengths(same | general | converse)
    # Of two runs as long, a "the" belongs to the one that goes on.
    goes_on = tf.pad(runs[:, 1:, 1:], [[0, 0], [0, 1], [0, 1]]) > 0
    places = tf.argmax(2 * runs + tf.cast(goes_on & (runs > 0), tf.int32), 2, tf.int32)
    longest = tf.reduce_max(runs, axis=2)
    is_bearing = said.is_content & ~said.match("not") | said.among(OBJECT_FORMS.values())
    is_firm = longest > tf.cast(~(is_bearing | said.match(r"\p{Cc}")), tf.int32)
    own = tf.range(tf.shape(places)[1])
    previous = tf.reduce_max(tf.where(is_firm[:, None] & (own < own[:, None]), own, 0), axis=2)
    is_at = (places[:, :, None] == tf.range(tf.shape(runs)[2])) & (runs > 0)
    return Alignment(
        places=places,
        is_new=(longest == 0) & (said.texts != ""),
        is_firm=is_firm & (own > 0),
        previous=previous,
        is_general=tf.reduce_any(general, axis=2),
        is_converse=tf.reduce_any(converse, axis=2),
        kept=tf.reduce_any(is_at, axis=1),
    )


def shifted(values: tf.Tensor, offset: int) -> tf.Tensor:
    """Each word gets the value of the word that far to its right, or of the outermost."""
    size = tf.shape(values)[1]
    return tf.gather(values, tf.clip_by_value(tf.range(size) + offset, 0, size - 1), axis=1)


def _values(words: Words) -> tf.Tensor:
    """Of whole numbers in digits. Other words have NaN, which is neither more nor less."""
    digits = tf.strings.regex_replace(words.texts, ",", "")
    return tf.strings.to_number(tf.where(words.match(r"\d[\d,]{0,14}"), digits, "nan"))
