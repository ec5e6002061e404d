import pytest

from keras_nli import InputError
from keras_nli.architectures import ENCODERS, GENERATORS
from keras_nli.pipelines import load_recipe


@pytest.mark.parametrize("name", [*ENCODERS, *GENERATORS])
def test_every_architecture_has_a_recipe_that_survives_its_config(name, tmp_path):
    recipe = load_recipe(name, {"model.units": 8, "training.seed": 3, "data.sources": "tfds:snli"})
    assert (recipe.model.architecture, recipe.embeddings.source) == (name, "glove.840B.300d")
    (tmp_path / "config.yaml").write_text(recipe.to_yaml())
    assert load_recipe(tmp_path / "config.yaml") == recipe


def test_the_papers_settings():
    hbmp, reslstm = load_recipe("hbmp"), load_recipe("reslstm")
    assert (hbmp.model.units, hbmp.training.learning_rate, hbmp.training.decay) == (600, 5e-4, 0.2)
    assert (reslstm.model.units, reslstm.model.dropout, reslstm.model.copy_words) == (
        300,
        0.5,
        False,
    )
    assert (reslstm.training.optimizer, reslstm.training.learning_rate) == ("sgd", 0.3)
    assert (load_recipe("hbmp-1200").model.units, load_recipe("infersent").model.units) == (
        1200,
        2048,
    )


def test_yes_and_no_can_be_labels(tmp_path):
    text = "reading:\n  label_map: {yes: entailment, no: neutral}\n  skip_broken: yes\n"
    (tmp_path / "recipe.yaml").write_text(text)
    reading = load_recipe(tmp_path / "recipe.yaml").reading
    assert (reading.label_map, reading.skip_broken) == (
        {"yes": "entailment", "no": "neutral"},
        True,
    )


def test_the_starter_corpus_downloads_nothing_unless_asked():
    starter = {"data.sources": ["starter"]}
    assert load_recipe("infersent", starter).embeddings.source == "random"
    assert load_recipe("hbmp", starter).training.epochs == 4
    assert load_recipe("hbmp", starter | {"training.epochs": 9}).training.epochs == 9
    asked = starter | {"embeddings.source": "glove.6B.50d"}
    assert load_recipe("hbmp", asked).embeddings.source == "glove.6B.50d"
    taught = load_recipe("hbmp-small", starter)
    assert (taught.distillation.teacher, taught.augmentation.pairs) == (None, 0)


def test_a_file_extends_another_and_its_paths_start_from_its_folder(tmp_path):
    (tmp_path / "pairs.csv").touch()
    (tmp_path / "base.yaml").write_text("extends: hbmp\ndata:\n  sources: [pairs.csv]\nreading:\n")
    (tmp_path / "mine.yaml").write_text("extends: base.yaml\ntraining: {learning_rate: 1e-3}\n")
    recipe = load_recipe(tmp_path / "mine.yaml", {"reading.label_order": "a,b"})
    assert recipe.data.sources == (str(tmp_path / "pairs.csv"),)
    assert (recipe.training.learning_rate, recipe.model.units) == (0.001, 600)
    assert recipe.reading.label_order == ("a", "b")


def test_a_value_that_the_user_sets_is_not_searched_unasked():
    assert list(load_recipe("hbmp", {"model.dropout": 0}).tuning.space) == [
        "training.learning_rate"
    ]


def test_one_dimension_of_a_space_can_be_set_or_removed():
    changes = {"tuning.space.model.units": [8, 16], "tuning.space.model.dropout": None}
    space = load_recipe("hbmp", changes).tuning.space
    assert (list(space), space["model.units"]) == (
        ["training.learning_rate", "model.units"],
        (8, 16),
    )


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("model:\n  unit: 3", "line 2: unknown key 'model.unit'. Did you mean 'model.units'"),
        ("epochs: 3", "line 1: unknown key 'epochs'.*training.epochs"),
        ("model:\n\n  units: many", "line 3: model.units cannot be 'many'"),
        ("model:\n  units: true", "line 2: model.units cannot be True"),
        ("model:\n  units: 2024-13-45", "line 2: model.units cannot be '2024-13-45'"),
        ("training:\n  epochs: 0", "line 2: training.epochs cannot be 0"),
        ("training:\n  epochs: 1\n  epochs: 2", "line 3: 'training.epochs' is set twice"),
        ("model:\n  architecture: hbpm", "line 2: unknown architecture.*Did you mean 'hbmp'"),
        ("extends: reslstm\nmodel:\n  hidden_units: 3", "line 3: unknown key"),
        ("model: hbmp", "line 1: 'model' is a section"),
        ("model:\n  units: [1", "line 2"),
        (
            "model:\n  units: !!python/name:os.getcwd ''",
            "line 2: could not determine a constructor",
        ),
        ("gates:\n  min_accuracy: 80", "line 2: gates.min_accuracy cannot be 80"),
        ("tuning:\n  space: {model.unit: [1]}", "line 2: .*Did you mean 'model.units'"),
        ("tuning:\n  space: {training.seed: [1]}", "line 2: .*cannot vary 'training.seed'"),
        ("tuning:\n  space: {model.dropout: [0.1, 2]}", "line 2: .*model.dropout cannot be 2"),
        ("tuning:\n  space: {model.units: 3}", "line 2: .*must be a list of choices"),
        ("tuning:\n  space: {model.units: {min: 9, max: 3}}", "line 2: .*min must be below"),
        ("tuning:\n  space: {model.architecture: [reslstm]}", "line 2: .*cannot be 'reslstm'"),
        ("format_version: 99", "format version 99"),
        ("extends: bad.yaml", "extends itself"),
        ("- a list", "is not a recipe"),
    ],
)
def test_a_fault_is_named_by_file_and_line(tmp_path, text, message):
    (tmp_path / "bad.yaml").write_text(text)
    with pytest.raises(InputError, match=rf"bad\.yaml.*{message}"):
        load_recipe(tmp_path / "bad.yaml")
