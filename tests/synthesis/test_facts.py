"""Facts for a generator. What follows and what does not was worked out from the sentences."""

import json
from collections import defaultdict

import pytest

from keras_nli import InputError
from keras_nli.english.parsing import load_parser
from keras_nli.synthesis.prose.facts import fact_pairs, passing_checks
from keras_nli.synthesis.prose.rewrites import has_rewrites, rewritten_pairs

# Each sentence, with facts that must be made, and sentences that must not.
CASES = {
    "Maria Lopez, the mayor, resigned on Tuesday because the council rejected the plan.": (
        [
            "Maria Lopez resigned on Tuesday.",
            "Maria Lopez was the mayor.",
            "The council rejected the plan.",
        ],
        [],
    ),
    "In 2004, the company hired 40 engineers and opened a factory.": (
        ["The company hired 40 engineers in 2004.", "The company opened a factory."],
        [],
    ),
    "The bridge was opened by the king in 1932.": (["The king opened the bridge in 1932."], []),
    "The tenant must open the windows in winter.": (["The windows must be opened in winter."], []),
    "The museum, which opened in 1921, owns a large collection.": (
        ["The museum opened in 1921.", "The museum owns a large collection."],
        [],
    ),
    "The minister said that the bank lost money in March.": (
        ["The minister said that the bank lost money."],
        ["The bank lost money in March.", "The bank lost money."],
    ),
    "The minister denied that the bank lost money in March.": (
        [],
        ["The bank lost money in March.", "The minister denied that the bank lost money."],
    ),
    "The company did not pay a dividend in 2019, but it hired many workers.": (
        ["The company did not pay a dividend in 2019.", "It hired many workers."],
        ["The company did not pay a dividend."],
    ),
    "The policy does not cover floods or storms.": (["The policy does not cover floods."], []),
    "The policy covers some floods or some storms.": ([], ["The policy covers some floods."]),
    "No angry customers called the shop on Monday.": (
        [],
        ["No customers called the shop on Monday.", "No angry customers called the shop."],
    ),
    "Members over 65 travel free on Sundays.": (
        [],
        ["Members travel free on Sundays.", "Members over 65 travel free."],
    ),
    "The shop gave a discount only on Mondays.": ([], ["The shop gave a discount."]),
    "The tenant may leave the flat after the first year.": ([], ["The tenant may leave the flat."]),
    "The firm sold more cars than its rival in May.": (
        [],
        ["The firm sold more cars than its rival."],
    ),
    "The farmer bought a truck from a customer in May.": (
        [
            "The farmer bought a vehicle from a customer in May.",
            "A customer sold a truck to the farmer in May.",
        ],
        [],
    ),
    "The farmer lent a truck to a customer in May.": (
        ["A customer borrowed a truck from the farmer in May."],
        [],
    ),
    "The farmer never bought a truck in May.": ([], ["The farmer never bought a vehicle in May."]),
    "The council closed 260 schools in May.": (["The council closed more than 200 schools."], []),
    "The council never closed 260 schools in May.": (
        [],
        ["The council never closed more than 200 schools in May."],
    ),
    "The council closed twelve schools in May.": (
        ["The council closed at least twelve schools in May."],
        [],
    ),
    "The firm invested $75 million in May.": (
        ["The firm invested at least $75 million in May."],
        [],
    ),
    "The bank will close the account if the holder dies.": (
        ["The account will be closed by the bank if the holder dies."],
        ["The account will be closed by the bank."],
    ),
    "The bank will close the account if it loses money.": (
        [],
        ["The account will be closed by the bank if it loses money."],
    ),
    "The minister has confirmed calls by the sector for more support.": (
        [],
        ["Calls have been confirmed by the sector for more support."],
    ),
    "I need to find a dentist today.": ([], ["I need to find a person today."]),
    "Workers who smoke pay a higher premium.": ([], ["Workers pay a higher premium."]),
    "If the goods arrive late, the buyer may cancel the order.": (
        ["The buyer may cancel the order if the goods arrive late."],
        ["The buyer may cancel the order.", "The goods arrive late."],
    ),
}


@pytest.fixture(scope="module")
def parser(parser_folder):
    return load_parser(parser_folder)


@pytest.fixture(scope="module")
def made(parser):
    found = defaultdict(set)
    for kind, pair in fact_pairs([*CASES] * 40, parser, seed=0):
        assert (pair.label is None) == (kind not in ("denoised", "repeated"))
        found[pair.premise].add(pair.hypothesis)
    return found


@pytest.mark.parametrize("sentence", CASES)
def test_what_follows_is_made_and_what_does_not_is_not(made, sentence):
    wanted, unwanted = CASES[sentence]
    assert set(wanted) <= made[sentence]
    assert not set(unwanted) & made[sentence]


def test_a_hasty_note_leads_back_to_its_sentence(made):
    assert made["bridge opened by king in 1932"] == {"The bridge was opened by the king in 1932."}


def test_facts_from_a_file_must_be_whole_statements_that_the_checks_pass(parser, tmp_path):
    first, second = "The mill, which opened in 1921, sold its looms.", "Neither firm made a profit."
    facts = [
        "the mill opened in 1921 .",
        "The mill in 1921",
        "The mill sold its wool.",
        "Firm made a profit.",
    ]
    path = tmp_path / "facts.jsonl"
    path.write_text(json.dumps({"source": f"{second} {first}", "facts": facts}))
    assert has_rewrites(path)
    found = [
        (p.premise, p.hypothesis, p.label)
        for _, p in passing_checks(rewritten_pairs([path], parser))
    ]
    assert found == [(first, "The mill opened in 1921.", None)]

    path.write_text(path.read_text() + '\n{"source": "A text.", "facts": "No list."}')
    with pytest.raises(InputError, match=r"facts\.jsonl, line 2: .* a list"):
        list(rewritten_pairs([path], parser))
