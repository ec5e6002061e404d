"""Runs the installed command as a user does."""

import os
import socket
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path

EXECUTABLE = Path(sys.executable).with_name("keras-nli")
PATIENCE = 900  # Seconds. Only a process that hangs comes near it.


def keras_nli(*arguments, stdin=None, status=0, **options):
    result = subprocess.run(
        [EXECUTABLE, *map(str, arguments)], input=stdin, capture_output=True, text=True, **options
    )
    assert result.returncode == status, result.stderr
    assert "Traceback" not in result.stderr
    return result


@contextmanager
def started(*arguments, cwd=None, **environment):
    """The command in the background. It does not outlive the block."""
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    command = [EXECUTABLE, *map(str, arguments)]
    with subprocess.Popen(command, cwd=cwd, env=os.environ | environment, **pipes) as process:
        try:
            yield process
        finally:
            process.kill()


def ending(process, status=0):
    """What a started command printed on its two streams."""
    printed, messages = process.communicate(timeout=PATIENCE)
    assert process.returncode == status, messages
    assert "Traceback" not in messages
    return printed, messages


def wait_until(condition, process):
    deadline = time.monotonic() + PATIENCE
    while not condition():
        assert process.poll() is None, process.stderr.read()
        assert time.monotonic() < deadline
        time.sleep(0.01)


def free_ports(count):
    listeners = [socket.create_server(("127.0.0.1", 0)) for _ in range(count)]
    ports = [listener.getsockname()[1] for listener in listeners]
    for listener in listeners:
        listener.close()
    return ports
