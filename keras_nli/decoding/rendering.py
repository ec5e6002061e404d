"""From token ids to text that reads as a sentence, in TensorFlow ops so that it exports."""

import tensorflow as tf

from keras_nli.text.copy_ids import premise_tokens
from keras_nli.text.splitting import UNSPACED
from keras_nli.text.tokenizer import Tokenizer, pad
from keras_nli.text.vocabulary import RESERVED
from keras_nli.text.whole_words import MARK, premise_words
from keras_nli.text.words import as_tensor, fold_case, split_words

_SPACING = (
    (r"\bi( |$)", r"I\1"),
    (r'" ([^"]*?) "', r'"\1"'),
    (r" (n't|'(?:s|re|ve|ll|d|m))\b", r"\1"),
    (r" ' (s|t|re|ve|ll|d|m)\b", r"'\1"),  # As wordpieces have them.
    (r"\b([OoDdLl]) ' (\pL)", r"\1'\2"),
    (r"\b(\p{Lu}{1,2}) & (\p{Lu})\b", r"\1&\2"),
    (r"s ' ", "s' "),
    (r" ([-/]) ", r"\1"),
    (r" ([.,;:!?%)\]])", r"\1"),
    (r"([($#\[]) ", r"\1"),
    (r"[,;:]$", ""),
)
_CLOSING = r"|[.,;:!?%)\]]|'[sS]|n't"
_KEEPS_ITS_CASE = r"\p{Ll}+(\p{Lu}|\S*(@|://|_)).*"  # As "iPhone" and an address do.
_CLOSE_SET = UNSPACED + "\u3001\u3002\u3008-\u3011"  # With those scripts' punctuation.
_DANDA = "\u0964"  # The full stop of Hindi and Bengali.
# By the version of the tokenizer's rules.
_FINISHING = {
    1: [(r'([^.!?"])$', r"\1.")],
    2: [
        (f" ?([{_CLOSE_SET}]) ?", r"\1"),
        (f" {_DANDA}", _DANDA),
        (f'([^.!?"{_DANDA}{_CLOSE_SET}])$', r"\1."),
    ],
}


def render(tokenizer: Tokenizer, ids: tf.Tensor, premises: tf.Tensor) -> tf.Tensor:
    """(batch, rows) sentences from ids (batch, rows, steps) and their premises (batch,)."""
    size = tokenizer.vocabulary_size
    spellings = as_tensor([""] * len(RESERVED) + list(tokenizer.vocabulary[len(RESERVED) :]))
    copied = tf.gather(premise_tokens(tokenizer, premises), tf.maximum(ids - size, 0), batch_dims=1)
    tokens = tf.where(ids < size, tf.gather(spellings, tf.minimum(ids, size - 1)), copied)
    text = tf.reshape(tf.strings.reduce_join(tokens, axis=2, separator=" "), [-1])
    if tokenizer.wordpiece:
        text = tf.strings.regex_replace(text, "(^| )##", "")
    if tokenizer.rules.lowercase:
        text = _restore_case(tokenizer, text, tf.repeat(premises, tf.shape(ids)[1]))
    else:  # The markers and the padding have left spaces.
        text = tf.strings.reduce_join(tf.strings.split(text), axis=1, separator=" ")
    for pattern, rewrite in (*_SPACING, *_FINISHING[tokenizer.rules.version]):
        text = tf.strings.regex_replace(text, pattern, rewrite)
    return tf.reshape(_capitalised(text), tf.shape(ids)[:2])


def render_words(
    tokenizer: Tokenizer, ids: tf.Tensor, premises: tf.Tensor, written: int
) -> tf.Tensor:
    """As `render`, for the ids of `text.whole_words`. A copied phrase keeps its own spacing."""
    given = premise_words(tokenizer, premises)
    place = tf.maximum(ids - written, 0)
    is_copied = ids >= written

    def copied(values: tf.Tensor) -> tf.Tensor:
        return tf.gather(values, place, batch_dims=1)

    def before(values: tf.Tensor, first: object) -> tf.Tensor:
        return tf.concat([tf.fill(tf.shape(values[..., :1]), first), values[..., :-1]], axis=-1)

    tokens = tokenizer.vocabulary[len(RESERVED) : written]
    spellings = as_tensor([""] * len(RESERVED) + ["I" if t == "i" else t for t in tokens])
    own = tf.gather(spellings, tf.minimum(ids, written - 1))
    words = tf.where(is_copied, copied(given.spellings), own)
    # The first word's second form does not follow its first.
    touches = ~before(given.spaced, True) & (tf.range(tf.shape(given.spaced)[1]) > 1)
    follows = before(is_copied, False) & (place == tf.maximum(before(place, 0), 1) + 1)
    is_tight = (
        tf.strings.regex_full_match(words, _CLOSING)
        | is_copied & copied(touches) & (follows | tf.strings.regex_full_match(words, MARK))
        | before(is_copied & copied(given.opens()), True)
    )
    text = tf.strings.reduce_join(tf.where(is_tight, words, " " + words), axis=2)
    text = tf.strings.regex_replace(text, "[,;:]$", "")
    is_closed = tf.strings.regex_full_match(text, f'|.*([.!?]"?|[{_DANDA}{_CLOSE_SET}])')
    text = tf.where(is_closed, text, text + ".")
    return tf.where(tf.strings.regex_full_match(text, _KEEPS_ITS_CASE), text, _capitalised(text))


def _capitalised(text: tf.Tensor) -> tf.Tensor:
    opening = tf.strings.regex_replace(text, r"^([^\pL\pN]*.?).*", r"\1")
    rest = tf.strings.regex_replace(text, r"^[^\pL\pN]*.?(.*)", r"\1")
    return tf.strings.upper(opening, encoding="utf-8") + rest


def _restore_case(tokenizer: Tokenizer, texts: tf.Tensor, premises: tf.Tensor) -> tf.Tensor:
    """Spells each word as the premise does, where its capitals are those of a name."""
    rules = tokenizer.rules, tokenizer.normalize
    written = split_words(premises, *rules)[:, : tokenizer.max_tokens]
    folded, written = pad(fold_case(written, *rules)), pad(written)  # (texts, premise words)
    before = tf.pad(written[:, :-1], [[0, 0], [1, 0]], constant_values=".")
    # Any word has a capital at the start of a sentence, but an unknown one is likely a name.
    opens_sentence = tf.strings.regex_full_match(before, '[.!?:"]')
    is_name = (
        (~opens_sentence | (tokenizer.table.lookup(folded) < 0))
        & ~tf.strings.regex_full_match(folded, "|an?|the")
        & tf.strings.regex_full_match(premises, r"(?s).*\p{Ll}.*")[:, None]
    )
    words = tf.strings.split(texts)
    row = words.value_rowids()
    matches = (words.values[:, None] == tf.gather(folded, row)) & tf.gather(is_name, row)
    spelling = tf.gather(tf.gather(written, row), tf.argmax(matches, axis=1), batch_dims=1)
    restored = words.with_values(tf.where(tf.reduce_any(matches, axis=1), spelling, words.values))
    return tf.strings.reduce_join(restored, axis=1, separator=" ")
