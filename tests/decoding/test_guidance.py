import re

import pytest

from keras_nli import InputError
from keras_nli.decoding.guidance import Slot, guide_question


def fits(question, sentence):
    guide = guide_question(question)
    words = [re.escape(p) if isinstance(p, str) else f"(?:{p.pattern})" for p in guide.parts]
    assert any(isinstance(part, Slot) for part in guide.parts)
    return bool(re.match(("" if guide.anchored else ".*") + " ".join(words) + r"\b", sentence))


@pytest.mark.parametrize(
    ("question", "answer", "no_answer"),
    [
        ("where are the kids?", "the kids are in a bathroom", "the kids are washing"),
        ("Where's the dog", "the dog is outside", "the cat is outside"),
        ("where is the building?", "the building is near a lake", "is the building near"),
        (
            "Where is the tall man sitting?",
            "the tall man is sitting on a bench",
            "the tall man is on a bench",
        ),
        ("what are the children doing?", "the children are washing", "the children are inside"),
        ("what is the man wearing?", "the man is wearing a hat", "the man is holding a hat"),
        ("what is a dancing girl holding?", "a dancing girl is holding a fan", "a girl is dancing"),
        ("what does the woman ride?", "the woman rides a horse", "the woman has a horse"),
        ("who is playing the guitar?", "two men are playing the guitar", "is playing the guitar"),
        ("who plays the guitar?", "a man plays the guitar", "a man plays the drums"),
        ("what is on the table?", "a cake is on the table", "the table is on fire"),
        ("how many dogs are there?", "there are two dogs", "there are brown dogs"),
        ("what colour is the shirt?", "the shirt is red", "the shirt is wet"),
        ("why is he running?", "he is running to catch a bus", "he is running fast"),
    ],
)
def test_a_question_frames_its_answer(question, answer, no_answer):
    assert fits(question, answer)
    assert not fits(question, no_answer)


@pytest.mark.parametrize("question", ["", "where?", "is it raining?", "wo sind die Kinder?"])
def test_other_questions_are_refused(question):
    with pytest.raises(InputError, match="starts with who"):
        guide_question(question)
