"""The typed settings of the steps, which are also the sections of a recipe."""

from collections.abc import Mapping
from typing import Annotated, Any, Literal

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Field

from keras_nli.architectures import ENCODERS, GENERATORS, look_up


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


class Settings(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")


class DataSettings(Settings):
    sources: tuple[str, ...] = ()
    labels: tuple[str, ...] | None = None
    dev_fraction: Annotated[Rate, Field(gt=0)] = 0.1
    seed: Seed = 0


class VocabularySettings(Settings):
    min_count: Size = 1
    max_size: Size | None = None
    pretrained_words: Count = 0
    max_tokens: Size = 512


class EmbeddingSettings(Settings):
    source: str = "random"
    dim: Size | None = None
    unknown_range: Positive | None = None
    seed: Seed = 0


class ModelSettings(Settings):
    train_embeddings: bool = True
    lstm_path: Literal["auto", "packed", "stock"] = "auto"


class ClassifierSettings(ModelSettings):
    architecture: Annotated[str, _one_of(ENCODERS)] = "hbmp"
    units: Size | None = None
    hidden_units: Size = 600
    dropout: Rate = 0.1


class GeneratorSettings(ModelSettings):
    architecture: Annotated[str, _one_of(GENERATORS)] = "reslstm"
    units: Size = 300
    dropout: Rate = 0.5
    copy_words: bool = False


class TrainingSettings(Settings):
    epochs: Size = 20
    batch_size: Size = 64
    optimizer: Literal["adam", "sgd"] = "adam"
    learning_rate: Positive = 5e-4
    decay: Annotated[Positive, Field(le=1)] = 0.2
    min_learning_rate: Number = 1e-5
    patience: Count = 3
    clip_norm: Positive | None = None
    seed: Seed = 0
