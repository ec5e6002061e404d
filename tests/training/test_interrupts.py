import signal
import subprocess
import sys

import pytest

SCRIPT = """
import signal, sys
from keras_nli.training.interrupts import deferred_interrupts
with deferred_interrupts():
    for _ in range(int(sys.argv[1])):
        signal.raise_signal(signal.SIGTERM)
    print("saved", flush=True)
print("went on")
"""


@pytest.mark.parametrize(("signals", "printed"), [(1, b"saved\n"), (2, b"")])
def test_sigterm_waits_for_the_save_unless_it_is_repeated(signals, printed):
    result = subprocess.run([sys.executable, "-c", SCRIPT, str(signals)], capture_output=True)
    assert (result.returncode, result.stdout) == (-signal.SIGTERM, printed)
