import numpy as np
import pytest

from keras_nli import EntailmentGenerator, InputWarning, SentenceEncoder, Tokenizer
from keras_nli.text.vocabulary import START
from tests import reference

TOKENIZER = Tokenizer(["a", "man", "dog", "runs", "sleeps", "."], max_tokens=5)  # Ids 4 to 9.


@pytest.mark.parametrize(("architecture", "levels"), [("hbmp", 3), ("bilstm-ens-tied", 3)])
def test_each_token_has_the_share_of_the_maxima_that_it_gave(architecture, levels):
    encoder = reference.randomise(SentenceEncoder(TOKENIZER, architecture, 5, 3))
    with pytest.warns(InputWarning, match="1 sentence was cut"):
        short, empty, cut = encoder.pooling_winners(["Rex runs.", "", "A man, a dog runs."])
    assert encoder.levels == levels
    assert (empty.tokens, empty.shares.shape) == ([], (levels, 0))
    assert (short.tokens, cut.tokens) == (["rex", "runs", "."], ["a", "man", ",", "a", "dog"])
    for found, ids in [(short, [1, 7, 9]), (cut, [4, 5, 1, 4, 6])]:
        winners = reference.level_outputs(encoder, architecture, ids).argmax(axis=1)
        counts = [np.bincount(level, minlength=len(ids)) for level in winners]
        np.testing.assert_allclose(found.shares, np.divide(counts, 10))
    assert encoder.pooling_winners([]) == []


def test_attention_is_that_with_which_each_token_was_written():
    model = reference.randomise(EntailmentGenerator(TOKENIZER, "reslstm", 6, 4, copy_words=True))
    first, empty, last = model.attention(["Rex runs", "", "A man sleeps."], ["Rex", "a", "A man."])
    assert (first.premise, first.hypothesis) == (["rex", "runs"], ["rex"])
    assert empty.weights.shape == (1, 0)
    for found, premise, said in [(first, [10, 7], [START]), (last, [4, 5, 8, 9], [START, 4, 5])]:
        _, wanted = reference.teacher_forced(model, "reslstm", premise, said)
        np.testing.assert_allclose(found.weights, wanted, atol=1e-5)
    assert model.attention([], []) == []
