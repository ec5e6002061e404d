"""Token ids in which a premise's unknown words keep their identity. See `layers.copying`."""

import tensorflow as tf

from keras_nli.text.tokenizer import Tokenizer, pad
from keras_nli.text.vocabulary import UNKNOWN
from keras_nli.text.words import Texts


def copy_ids(tokenizer: Tokenizer, texts: Texts, premises: Texts) -> tf.RaggedTensor:
    """(texts, tokens) ids of each text, beside its premise."""
    tokens = tokenizer.tokenize(texts)[:, : tokenizer.max_tokens]
    ids = tokenizer.lookup(tokens.values)
    # (all tokens, premise tokens)
    matches = tokens.values[:, None] == tf.gather(
        premise_tokens(tokenizer, premises), tokens.value_rowids()
    )
    pointers = tokenizer.vocabulary_size + tf.argmax(matches, axis=1, output_type=tf.int32)
    copyable = (ids == UNKNOWN) & tf.reduce_any(matches, axis=1)
    return tokens.with_values(tf.where(copyable, pointers, ids))


def premise_tokens(tokenizer: Tokenizer, premises: Texts) -> tf.Tensor:
    """(premises, tokens) strings, padded with empty ones."""
    return pad(tokenizer.tokenize(premises)[:, : tokenizer.max_tokens])
