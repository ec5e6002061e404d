"""Splits text into words with TensorFlow ops, so that Python and a SavedModel split alike."""

from collections.abc import Iterable
from typing import TypeAlias

import tensorflow as tf
import tensorflow_text as tf_text

from keras_nli.inference import as_list

Texts: TypeAlias = Iterable[str] | tf.Tensor

_APOSTROPHES = r"[\x{2018}-\x{201B}\x{02BC}\x{00B4}\x{2032}`]"
_QUOTES = r"[\x{201C}-\x{201F}\x{00AB}\x{00BB}]"
_INVISIBLE = r"[\p{Cf}\x{FE00}-\x{FE0F}]"
_SPACES = r"[\p{Z}\p{Cc}]"
_LETTERS = r"[\pL\pN\pM]+"
# GloVe's words follow the Penn Treebank: "isn't" is "is" and "n't", and "3.5" stays whole.
_TREEBANK_WORD = rf"(?i)n't\b|'(?:s|re|ve|ll|d|m)\b|\pN+(?:[.,:]\pN+)+|{_LETTERS}|\S"
_BERT_WORD = rf"{_LETTERS}|\S"


def as_tensor(texts: Texts) -> tf.Tensor:
    """A (texts,) string tensor."""
    if tf.is_tensor(texts):
        return texts
    return tf.constant([text.encode(errors="replace") for text in as_list(texts)], tf.string)


def split_words(texts: Texts, *, bert_style: bool = False) -> tf.RaggedTensor:
    """(texts, words) words and punctuation marks, in the case that they were written in."""
    text = tf.strings.unicode_transcode(as_tensor(texts), "UTF-8", "UTF-8", errors="replace")
    text = tf.strings.regex_replace(text, _INVISIBLE, "")
    text = tf.strings.regex_replace(text, _APOSTROPHES, "'")
    text = tf.strings.regex_replace(text, _QUOTES, '"')
    text = tf_text.normalize_utf8(text, "NFKC")
    text = tf.strings.regex_replace(text, _SPACES, " ")
    if bert_style:
        text = tf.strings.regex_replace(text, r"\p{Han}", r" \0 ")
    else:
        text = tf.strings.regex_replace(text, r"(?i)n't\b", r" \0")
    word = _BERT_WORD if bert_style else _TREEBANK_WORD
    return tf.strings.split(tf.strings.regex_replace(text, word, r" \0 "))


def fold_case(words: tf.RaggedTensor) -> tf.RaggedTensor:
    return tf_text.case_fold_utf8(words)


def strip_accents(words: tf.RaggedTensor) -> tf.RaggedTensor:
    return tf.strings.regex_replace(tf_text.normalize_utf8(words, "NFD"), r"\p{Mn}", "")
