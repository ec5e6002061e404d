"""The trained models that come with the package."""

import json
from itertools import islice

import pytest

from keras_nli import evaluate, load, read_pairs
from keras_nli._system.model_config import read_config
from keras_nli.loading import model_file
from keras_nli.pipelines import load_recipe
from keras_nli.presets import PRESETS
from tests.command_line import keras_nli

RESIGNED = (
    "Maria Lopez, the firm's chief executive, resigned on Tuesday "
    "after investors rejected her plan."
)


@pytest.mark.parametrize("kind", ["-small", "-prose"])
def test_each_kind_fits_in_45_megabytes(kind):
    assert 0 < sum(model_file(name).stat().st_size for name in PRESETS if kind in name) <= 45e6


@pytest.mark.parametrize("name", PRESETS)
def test_each_has_the_shape_of_its_recipe_and_a_card(name):
    stored, recipe = read_config(model_file(name)), load_recipe(name)
    stored |= stored.get("encoder", {}).get("config", {})
    assert (
        type(recipe.model)(**{k: stored[k] for k, _ in recipe.model if k in stored}) == recipe.model
    )
    assert model_file(name).with_suffix(".md").read_text(encoding="utf-8").startswith(f"# {name}")


def test_they_are_the_default_models(tmp_path):
    (tmp_path / "hbmp-small").mkdir()  # A preset's name is never a path.
    pair = ("A man plays a guitar on stage.", "Someone is making music.")
    assert keras_nli("predict", *pair, cwd=tmp_path).stdout.startswith("entailment")
    premise = "Two children wash their hands in a bathroom."
    found = json.loads(keras_nli("generate", premise, "-n", 3, "--json").stdout)["hypotheses"]
    assert "Two people wash their hands in a bathroom." in [each["text"] for each in found]
    assert all(each["entailment"] >= 0.5 for each in found)


def test_the_first_generator_answers_as_it_did():
    (found,) = load("reslstm-small").generate(["Two children wash their hands in a bathroom."], 3)
    assert len(found) == 3
    assert found[0].text == "Two children are cleaning their hands."


@pytest.fixture(scope="module")
def writer():
    return load("reslstm-prose")


@pytest.mark.parametrize(
    ("options", "wanted"),
    [
        (
            {"n": 5},
            {"Maria Lopez was the firm's chief executive.", "Maria Lopez resigned on Tuesday."},
        ),
        ({"about": "tuesday"}, {"Maria Lopez resigned on Tuesday."}),
        ({"about": "banana"}, set()),
        ({"question": "When did Maria Lopez resign?"}, {"Maria Lopez resigned on Tuesday."}),
        ({"question": "Where did Maria Lopez resign?"}, set()),
    ],
)
def test_the_prose_generator_gives_facts_or_nothing(writer, options, wanted):
    found = {each.text for each in writer.generate([RESIGNED], **options)[0]}
    assert found >= wanted if wanted else not found


def test_its_check_ends_a_chain_and_can_be_turned_off(writer):
    assert 0 < len(writer.generate([RESIGNED], chain=100)[0]) < 5
    denied = ["The manager denied that the staff had been underpaid."]
    (found,) = writer.generate(denied, 3)[0]
    assert found.text == "That the staff had been underpaid was denied by the manager."
    limited = ["The discount applies only to orders over $100."]
    assert writer.generate(limited, 3) == [[]]
    assert [each.entailment for each in writer.generate(limited, 3, check=False)[0]] == [None] * 3


def test_the_prose_generator_rewords(writer):
    bought = "A Canadian collector bought the manuscript from a London dealer."
    tagged = "Biologists tagged 260 sea turtles over three summers."
    assert {each.text for found in writer.generate([bought, tagged], 3) for each in found} >= {
        "A London dealer sold the manuscript to a Canadian collector.",
        "Biologists tagged more than 200 sea turtles over three summers.",
        "260 sea turtles were tagged over three summers.",
    }


@pytest.mark.parametrize(
    ("name", "options"), [("hbmp-prose", []), ("hbmp-small", ["--model=hbmp-small"])]
)
def test_encode_gives_hbmp_proses_vectors_unless_it_is_told_otherwise(name, options):
    found = json.loads(keras_nli("encode", "A man sleeps.", "--json", *options).stdout)["embedding"]
    assert found == pytest.approx(load(name).encode(["A man sleeps."])[0].tolist(), abs=1e-5)


@pytest.mark.parametrize("name", ["hbmp-small", "hbmp-prose"])
def test_a_classifier_still_reads_text_as_it_was_trained_to(name, corpora):
    pairs = islice(read_pairs(corpora / "snli/snli_1.0_dev.jsonl.gz"), 1000)
    assert evaluate(load(name), [pair for pair in pairs if pair.label])["accuracy"] > 0.8
