"""How a model is built and trained. The papers' values stand here, and nowhere else in code."""

from collections.abc import Mapping, Sequence
from typing import Annotated, Any, Literal, TypeAlias, TypeVar

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Field

from keras_nli.architectures import ENCODERS, GENERATORS, look_up
from keras_nli.errors import InputError


def _not_boolean(value: Any) -> Any:
    # `true` would otherwise pass for the number 1.
    if isinstance(value, bool):
        raise ValueError("Input should be a number")
    return value


def _one_of(catalogue: Mapping[str, object]) -> AfterValidator:
    def check(architecture: str) -> str:
        look_up(catalogue, architecture)
        return architecture

    return AfterValidator(check)


Count = Annotated[int, BeforeValidator(_not_boolean), Field(ge=0)]
Size = Annotated[Count, Field(ge=1)]
Seed = Annotated[Count, Field(lt=2**31)]
Number = Annotated[float, BeforeValidator(_not_boolean), Field(ge=0, allow_inf_nan=False)]
Positive = Annotated[Number, Field(gt=0)]
Rate = Annotated[Number, Field(lt=1)]
Share = Annotated[Number, Field(le=1)]


class Settings(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")


class ModelSettings(Settings):
    train_embeddings: bool = True
    embedding_bits: Literal[8, 32] = 32
    lstm_path: Literal["auto", "packed", "stock"] = "auto"


class ClassifierSettings(ModelSettings):
    """The `model` section for a classifier. The defaults are the HBMP paper's."""

    architecture: Annotated[str, _one_of(ENCODERS)] = "hbmp"
    units: Size | None = None
    hidden_units: Size = 600
    dropout: Rate = 0.1
    align_units: Annotated[Count, Field(multiple_of=2)] = 0


class GeneratorSettings(ModelSettings):
    """The `model` section for a generator. The defaults are the residual LSTM paper's."""

    architecture: Annotated[str, _one_of(GENERATORS)] = "reslstm"
    units: Size = 300
    dropout: Rate = 0.5
    copy_words: bool = False
    written_words: Count = 0
    checker: Literal["hbmp-prose", "hbmp-small"] | None = None


class FitSettings(Settings):
    """The training settings that a search can vary, and the seed."""

    batch_size: Size = 64
    optimizer: Literal["adam", "sgd", "muon"] = "adam"
    learning_rate: Positive = 5e-4
    decay: Annotated[Positive, Field(le=1)] = 0.2
    min_learning_rate: Number = 1e-5
    patience: Count = 3
    clip_norm: Positive | None = None
    anneal: bool = False
    average_steps: Size | None = None
    group_premises: bool = False
    contrastive_weight: Number = 0.0
    vector_weight: Positive = 1.0
    seed: Seed = 0
    precision: Literal["float32", "mixed_float16", "mixed_bfloat16"] = "float32"


class TrainingSettings(FitSettings):
    """The `training` section.

    The defaults are the HBMP paper's. A generator that is given neither `optimizer` nor
    `learning_rate` gets its own paper's.
    """

    epochs: Size = 20
    vector_batch_size: Size = 64
    source_weights: dict[str, Number] = {}
    calibrate: bool = False
    threshold_label: str | None = None
    threshold_precision: Annotated[Share, Field(gt=0)] | None = None
    min_hypothesis_words: Count = 0
    device: Literal["auto", "cpu", "gpu"] = "auto"


AnyModelSettings: TypeAlias = ClassifierSettings | GeneratorSettings

HBMP, HBMP_TRAINING = ClassifierSettings(), TrainingSettings()
RESLSTM = GeneratorSettings()
# The paper does not say whether it clips. This norm was chosen on dev data.
RESLSTM_TRAINING = TrainingSettings(optimizer="sgd", learning_rate=0.3, clip_norm=5.0, decay=1.0)


def suited(training: TrainingSettings, model: AnyModelSettings) -> TrainingSettings:
    """With what was left unsaid taken from the model's own paper."""
    given = training.model_dump(exclude_unset=True)
    if isinstance(model, ClassifierSettings) or given.keys() & {"optimizer", "learning_rate"}:
        return training
    return RESLSTM_TRAINING.model_copy(update=given)


def check_contrastive(weight: float, labels: Sequence[str]) -> None:
    if weight and "entailment" not in labels:
        raise InputError(
            "training.contrastive_weight draws entailed sentences together, but the labels "
            f"are {', '.join(labels)}."
        )


Section = TypeVar("Section", bound=Settings)


def with_values(settings: Section, section: str, values: Mapping[str, Any]) -> Section:
    """With those of `values` whose keys, such as `model.units`, are in `section`."""
    prefix = f"{section}."
    own = {key.removeprefix(prefix): v for key, v in values.items() if key.startswith(prefix)}
    return type(settings)(**settings.model_dump() | own)
