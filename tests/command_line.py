"""Runs the installed command as a user does."""

import subprocess
import sys
from pathlib import Path

EXECUTABLE = Path(sys.executable).with_name("keras-nli")


def keras_nli(*arguments, stdin=None, status=0, **options):
    result = subprocess.run(
        [EXECUTABLE, *map(str, arguments)], input=stdin, capture_output=True, text=True, **options
    )
    assert result.returncode == status, result.stderr
    assert "Traceback" not in result.stderr
    return result
