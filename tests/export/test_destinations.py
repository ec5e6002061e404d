import pytest

from keras_nli import InputError
from keras_nli.export.destinations import check_destination


def test_only_a_numbered_folder_counts_as_a_version(tmp_path):
    (tmp_path / "600d-onnx").mkdir()
    (tmp_path / "600d-onnx/encoder.onnx").touch()
    check_destination(tmp_path, "savedmodel")
    (tmp_path / "600d-onnx").rename(tmp_path / "600")
    with pytest.raises(InputError, match="600 is an ONNX export"):
        check_destination(tmp_path, "savedmodel")
