import pytest

from tests.evaluation.senteval.tiny_senteval import write_tiny_senteval


@pytest.fixture
def folder(tmp_path):
    return write_tiny_senteval(tmp_path / "data")
