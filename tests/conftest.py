import os
from pathlib import Path

import pytest
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=50)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def corpora():
    """The folder of public corpora."""
    folder = os.environ.get("KERAS_NLI_TEST_DATA")
    if not folder:
        pytest.skip("KERAS_NLI_TEST_DATA does not name a folder of corpora")
    return Path(folder)
