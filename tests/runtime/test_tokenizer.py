import json
from pathlib import Path

import pytest
import unicodedata2
from hypothesis import given, settings
from hypothesis import strategies as st

from keras_nli import Tokenizer
from keras_nli.runtime import unicode
from keras_nli.runtime.tokenizer import PythonTokenizer
from keras_nli.runtime.unicode_tables import measure_tables
from keras_nli.text.words import fold_case, split_words, strip_accents

# Where RE2, ICU and Python part ways, and what the splitting rules look for.
AWKWARD = [
    *"aZé_1٣².,:'’`“# \t\x00\x0b\x85\u00a0\u00ad\u200d\ufeff\ufe0f\u034f\u3164\U000e0001",
    *"ſKİıßẞΣςŉǰᾳﬃ½¨ﷺ中〆々ｶﾞ각🙂\ud800\udfff",
    *"\u0301\u0323\u0345\u1100\u1161\u11a8",  # Marks and jamo, which reorder and compose.
    *"\U0001e030\U0001e08f\U00011f50\U00013439\U0002ebf0",  # Unicode 15
    *"\u1c89\ua7cb\u0897\U0001ccd6\U00010d50\U000105d2\u0307\U000113c2",  # Unicode 16
    *"\ua7ce\ua7f1\u1acf",  # Unicode 17, which TensorFlow has yet to know.
    *["n't", "N'T", "'s", "'LL", "'re", "3.5", "[PAD]", "##"],
]
ANY_CHARACTER = st.integers(0, 0x10FFFF).map(chr) | st.characters()
TEXTS = st.lists(st.sampled_from(AWKWARD) | ANY_CHARACTER, max_size=12).map("".join)


def both(vocabulary, **options):
    tokenizer = Tokenizer(vocabulary, **options)
    return tokenizer, PythonTokenizer.from_config(tokenizer.get_config())


def keras_ids(tokenizer, texts):
    """Through the ops themselves, which spares a trace for each tokenizer."""
    tokens = tokenizer.tokenize(texts)
    return tokens.with_values(tokenizer.lookup(tokens.values)).to_list()


@pytest.mark.parametrize("wordpiece", [False, True])
@settings(max_examples=25)
@given(texts=st.lists(TEXTS, min_size=30, max_size=30), random=st.randoms(use_true_random=True))
def test_the_ids_are_the_keras_tokenizer_s(wordpiece, texts, random):
    # A vocabulary that knows these texts, since unknown words would all get the same id.
    words = fold_case(split_words(texts, bert_style=wordpiece))
    known = [w.decode() for w in (strip_accents(words) if wordpiece else words).values.numpy()]
    if wordpiece:
        letters = [letter for word in known for letter in word]
        known = [*letters, *(word[:2] for word in known), *(f"##{w[1:3]}" for w in known)]
        known += [f"##{letter}" for letter in letters if random.random() < 0.9]
    vocabulary = [token for token in dict.fromkeys(known) if token and " " not in token]
    tokenizer, python = both(vocabulary, wordpiece=wordpiece)
    assert python.ids(texts) == keras_ids(tokenizer, texts)


def test_wordpieces_stop_at_a_hundred_bytes():
    tokenizer, python = both(["a", "##a", "я", "##я", "b" * 101], wordpiece=True)
    texts = ["a" * 100, "a" * 101, "я" * 50, "я" * 51, "é" * 60, "á" * 60, "b" * 101]
    assert python.ids(texts) == keras_ids(tokenizer, texts)
    assert [len(ids) for ids in python.ids(texts)] == [100, 1, 50, 1, 1, 60, 1]


def test_ids_are_cut_and_padded_alike():
    tokenizer, python = both(["a", "b"], max_tokens=3)
    for texts in (["a b c a b", "", "b"], [""], []):
        assert python(texts).tolist() == tokenizer(texts).numpy().tolist()


def test_the_unicode_tables_are_those_of_this_tensorflow():
    stored = json.loads(Path(unicode.__file__).with_suffix(".json").read_bytes())
    assert stored == measure_tables(), "Run: python -m keras_nli.runtime.unicode_tables"
    assert unicodedata2.unidata_version == "16.0.0"
