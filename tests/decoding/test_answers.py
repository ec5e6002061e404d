"""What the checks on a prose generator let through."""

import pytest

from keras_nli import Hypothesis
from keras_nli.decoding.answers import guide_answer
from keras_nli.decoding.checks import informative, reworded, sound


@pytest.mark.parametrize(
    ("question", "right", "wrong"),
    [
        ("Who bought the firm?", "Ames bought the firm.", "The firm bought Ames."),
        ("Who sank the boat?", "Bo sank the old boat.", "Bo sank near the boat."),
        ("Who did Ames sue?", "Ames sued the bank.", "The bank sued Ames."),
        ("Who must pay the rent?", "The tenant must pay the rent.", "The rent must be paid."),
        ("What did the firm buy?", "The firm bought a mill.", "The firm bought in May."),
        ("What did the firm buy?", "The firm bought a mill.", "The firm sold a mill."),
        ("What does it cover?", "It covers floods.", "It does not cover floods."),
        ("What are the boys doing?", "The boys are swimming.", "The girls are swimming."),
        ("When did the mill close?", "The mill closed in May.", "The mill closed in Leeds."),
        ("When can we leave?", "We can leave at six.", "We may leave the hall."),
        ("Where did the mill burn?", "The mill burnt in Leeds.", "The mill burnt in 1990."),
        ("Why did it fail?", "It failed because nobody came.", "It failed for two days."),
        ("How many shops closed?", "Twelve small shops closed.", "Shops closed in 2020."),
        ("How much did she pay?", "She paid $15,000.", "She paid the clerk."),
    ],
)
def test_an_answer_holds_what_was_asked_for(question, right, wrong):
    is_answer = guide_answer(question).is_answer
    assert is_answer(right, right)
    assert not is_answer(wrong, right)


def test_an_answer_that_the_premise_cannot_hold_is_refused():
    is_answer = guide_answer("Where did Bo resign?").is_answer
    assert not is_answer("Bo resigned on investors.", "Bo resigned on Monday after investors left.")


def texts(candidates):
    return [candidate.text for candidate in candidates]


def test_unlikely_candidates_and_lost_negations_are_left_out():
    premise = "The storm did not damage the harbour, but it flooded a street."
    kept = ["The storm did not damage the harbour.", "It flooded a street."]
    lost = [
        Hypothesis("The storm damaged the harbour.", -0.1),
        Hypothesis("It flooded a storm.", -9),
    ]
    assert texts(sound([*lost, *(Hypothesis(t, -1) for t in kept)], [premise], False)) == kept


def test_each_hypothesis_tells_something_new():
    said = ["Ames left on Monday.", "Ames left.", "A person left.", "Ames was the mayor."]
    found = informative([Hypothesis(t, 0) for t in said], "Ames, the mayor, left on Monday.", False)
    assert texts(found) == [said[0], said[3]]


@pytest.mark.parametrize(
    ("premise", "kept", "refused"),
    [
        (
            "No refunds are given for sale items, so keep it.",
            "Keep it now.",
            "No refunds are given.",
        ),
        ("He won't sign on Monday or Friday.", "He will not sign on Monday.", "He won't sign."),
        ("If it rains, we stay in the hall.", "We stay if it rains.", "We stay in the hall."),
        ("She denied that he left in May.", "She denied that he left in May.", "He left in May."),
        ("Talks ended without a deal in May.", "Talks ended in May.", "Talks ended."),
        ("Bo stole a cup.", "A cup was stolen.", "A cup was stole."),
        ("Bo did not tell Al.", "Al was not told by Bo.", "Al was not tell by Bo."),
    ],
)
def test_a_lost_scope_or_a_broken_passive_is_refused(premise, kept, refused):
    assert texts(sound([Hypothesis(refused, 0), Hypothesis(kept, 0)], [premise], False)) == [kept]


def test_another_voice_is_no_copy_but_a_lost_article_is():
    said = ["The board met the mayor.", "Board met the mayor.", "The mayor was met by the board."]
    assert texts(reworded([Hypothesis(text, 0) for text in said], said[:1])) == said[2:]
