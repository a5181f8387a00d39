"""Start a real server on loopback for the length of a test module."""

import os
import shutil
import signal
import socket
import subprocess
import sys
import time
from contextlib import contextmanager

import pytest


def needs(is_there, what):
    """CI installs every package, so there a missing one is a failure."""
    if not is_there:
        fails = os.environ.get("SWATKIT_TEST_ALL")
        (pytest.fail if fails else pytest.skip)(f"{what} is not installed")


def require(program):
    found = shutil.which(program, path=os.environ["PATH"] + os.pathsep + "/usr/sbin")
    needs(found, program)
    return found


def require_apertium():
    require("apertium")
    needs(os.path.exists("/usr/share/apertium/modes/eng-spa.mode"), "apertium-eng-spa")


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


@contextmanager
def running(command, port, **settings):
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    with subprocess.Popen(
        list(map(str, command)), start_new_session=True, **quiet, **settings
    ) as server:
        try:
            while True:
                with socket.socket() as probe:
                    if probe.connect_ex(("127.0.0.1", port)) == 0:
                        break
                assert server.poll() is None, f"{command[0]} ended at once"
                time.sleep(0.05)
            yield server
        finally:
            if server.poll() is None:
                os.killpg(server.pid, signal.SIGKILL)


@contextmanager
def serving(*options, **variables):
    """`swatkit serve` on a free port: the process, and its URL."""
    command = [sys.executable, "-m", "swatkit", "serve", "--port=0", "--config", os.devnull]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen([*command, *options], env=os.environ | variables, **pipes) as server:
        try:
            yield server, server.stdout.readline().split()[-1]
        finally:
            server.terminate()
        assert (server.wait(), server.stderr.read()) == (0, "")
