"""What the checks on a prose generator let through. Each verdict was worked out from the words."""

import pytest
import tensorflow as tf

from keras_nli.decoding.checks import check
from keras_nli.decoding.words import content_keys, read_words, split_sentences

# Each sentence, with hypotheses that are sound, and others that are not.
CASES = {
    "The board approved a plan to close two mills in May.": (
        ["The board approved a plan to close two mills.", "The board approved a plan."],
        ["The board approved a plan to close.", "The board approved a plan to.", "The board."],
    ),
    "Neither firm made a loss.": (
        ["A loss was made by neither firm."],
        ["Firm made a loss."],
    ),
    "Members over 65 travel free.": ([], ["Members travel free.", "Members over 65 travel."]),
    "No visitor without a badge may enter.": ([], ["No visitor may enter.", "A badge may enter."]),
    "The storm didn't harm the port on Friday, but it flooded a street.": (
        ["The storm did not harm the port on Friday.", "It flooded a street."],
        ["The storm harmed the port on Friday.", "The storm didn't harm the port."],
    ),
    "If it rains, we stay in the hall.": (
        ["We stay in the hall if it rains."],
        ["We stay in the hall.", "If it rains."],
    ),
    "The alarm rings when the door opens.": ([], ["The alarm rings.", "The door opens."]),
    "The alarm rang when the door opened.": (["The alarm rang.", "The door opened."], []),
    "The offer applies only to new clients.": ([], ["The offer applies."]),
    "The shop gave a discount for orders over $50.": ([], ["The shop gave a discount for orders."]),
    "Either party may end the lease by giving notice.": ([], ["Either party may end the lease."]),
    "In theory, the engine ran on water.": ([], ["The engine ran on water."]),
    "In 2004, the engine ran on water.": (["The engine ran on water."], []),
    "She denied that he left in May.": ([], ["He left in May.", "She denied that he left."]),
    "Bo said that the bank lost money in March.": (
        ["Bo said that the bank lost money."],
        ["The bank lost money in March.", "Bo said that that the bank lost money."],
    ),
    "We will send a cheque or a voucher.": ([], ["We will send a cheque."]),
    "Guests must sign the book and wear a badge.": (
        ["Guests must wear a badge."],
        ["Guests wear a badge."],
    ),
    "Did the mill close in May?": ([], ["The mill close in May."]),
    "The thief stole a cup.": (
        ["A cup was stolen.", "A cup was stolen by the thief."],
        [
            *("A cup was stole.", "A cup were stolen.", "A cup was found by the thief."),
            *("The thief was stolen by a cup.", "A cup stole the thief."),
        ],
    ),
    "Kids should not use pills without advice.": (
        ["Pills should not be used by kids without advice."],
        [
            "Pills without advice should not be used by kids.",
            "Pills should not be used without advice.",
        ],
    ),
    "The plan does not cover theft.": (
        ["Theft is not covered by the plan."],
        ["Theft does not be covered by the plan."],
    ),
    "Our chief, Mei Ito, stopped a van and found a gun.": (
        ["Mei Ito was our chief.", "Our chief stopped a van."],
        ["Mei Ito was a van."],
    ),
    "The bridge was opened by the king in 1932.": (["The king opened the bridge in 1932."], []),
    "Ames, the mayor, visited the mill, which burnt in 1990.": (
        ["Ames was the mayor.", "The mill burnt in 1990.", "Ames visited the mill."],
        [
            *("Ames was the mill.", "The mayor burnt in 1990."),
            *("Ames was the mayor, visited the mill.", "The mill is which burnt in 1990."),
        ],
    ),
    "Bids sent by post will not count.": ([], ["Bids were sent by post will not count."]),
    "A man walking a dog.": (["A man is walking a dog."], []),
    "The farmer bought a truck from a neighbour.": (
        ["The farmer bought a vehicle.", "A neighbour sold a truck to the farmer."],
        ["The farmer bought a building.", "The farmer sold a truck to a neighbour."],
    ),
    "The farmer lent a truck to a neighbour.": (
        ["A neighbour borrowed a truck from the farmer."],
        ["The farmer borrowed a truck from a neighbour."],
    ),
    "The mill hired 260 workers.": (
        [
            *("The mill hired more than 200 workers.", "The mill hired at least 260 workers."),
            "The mill hired 260 people.",
        ],
        [
            *("The mill hired more than 300 workers.", "The mill hired 200 workers."),
            *("The mill hired more than 260 workers.", "The mill hired over 260 workers."),
            "The mill hired more than 20 workers.",
        ],
    ),
    "The mill closed in 2019.": (
        [],
        ["The mill closed in at least 2019.", "The mill closed in more than 2000."],
    ),
    "Late payers will be fined £60.": ([], ["Late payers will be fined at least £60."]),
    "The drug eased pain in men under 50.": ([], ["The drug eased pain under 50."]),
    "He phoned the bank and filled in a form.": (
        ["He filled in a form."],
        ["The bank was filled in a form."],
    ),
    "She won the race easily.": (["The race was won easily."], ["The race easily was won."]),
    "Voters backed the plan for a port.": ([], ["The plan was backed by voters for a port."]),
    "Bo hired a car for four days.": (["A car was hired by Bo for four days."], []),
    "Police stopped a van at the border.": (["Police stopped a van."], []),
    "Police stopped the sale of guns.": ([], ["Police stopped the sale."]),
    "The mill never hired 260 workers.": ([], ["The mill never hired more than 200 workers."]),
    "The mill hired fewer than 260 workers.": ([], ["The mill hired more than 200 workers."]),
}


def read(texts):
    return read_words(tf.constant(texts))


@pytest.fixture(scope="module")
def passed():
    pairs = [(s, text) for s, (sound, unsound) in CASES.items() for text in sound + unsound]
    review = check(*map(read, zip(*pairs, strict=True)), read([""]))
    return {pair for pair, is_sound in zip(pairs, review.is_sound.numpy(), strict=True) if is_sound}


@pytest.mark.parametrize("sentence", CASES)
def test_only_what_follows_and_is_whole_passes(passed, sentence):
    assert {text for given, text in passed if given == sentence} == set(CASES[sentence][0])


def test_hypotheses_are_told_apart_by_their_content():
    groups = [
        ["A dog is running.", "The DOGS ran", "ｄｏｇ runs"],
        ["The dog isn't running.", "A dog does not run."],
        ["The dog notes runs."],
        ["Bo sold 1,000 cups.", "1000 cups were sold by Bo."],
        ["Bo sold 100 cups."],
        ["It is."],
        ["He is."],
        ["", " . ", "\n"],
    ]
    keys = iter(content_keys(read([text for group in groups for text in group])).numpy())
    found = [{next(keys) for _ in group} for group in groups]
    assert [len(each) for each in found] == [1] * len(groups)
    assert len(set.union(*found)) == len(groups)
    assert found[-1] == {0}


def test_a_paragraph_is_split_at_its_sentences_alone():
    wanted = ["Dr. Bo of the U.S. Navy paid $3.50.", 'J. Ames said "No."', "40 left!", "Why", "So"]
    text = f"{' '.join(wanted[:3]).replace(' paid', chr(10) + 'paid')}  Why\r\n\r\nSo"
    assert [each.decode() for each in split_sentences(tf.constant([text]))[0].numpy()] == wanted
