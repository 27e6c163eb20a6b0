"""Living in a Python process: signals, threads and forks."""

import multiprocessing
import os
import signal
import subprocess
import sys
import threading
import time

import numpy as np
import pytest
import sbm_limits
from sbm_limits import sample

MODEL = {"groups": 2, "degree": 5, "lam": 1.3}
GRAPH = sample.block(nodes=20000, **MODEL).edges

# Each would run for minutes.
LONG_CALLS = {
    "infer": lambda _: sbm_limits.infer(GRAPH, restarts=10000, **MODEL),
    "evaluate": lambda _: sbm_limits.block.channel([5, 3, 2], np.arange(1, 9999), digits=30),
    "verify": lambda _: sbm_limits.verify(thorough=True),
    "sweep": lambda folder: sbm_limits.sweep("figure-1a", folder, full=True),
}


@pytest.mark.parametrize("name", LONG_CALLS)
def test_ctrl_c_stops_a_long_call_and_its_threads(name, tmp_path, capfd):
    # A shell's background job starts with this signal ignored.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    # The timer is a Python thread, so it can fire only if the call has released the GIL.
    threading.Timer(0.5, os.kill, [os.getpid(), signal.SIGINT]).start()
    start = time.monotonic()
    with pytest.raises(KeyboardInterrupt):
        LONG_CALLS[name](tmp_path)
    assert time.monotonic() - start < 30
    busy = time.process_time()
    time.sleep(0.3)
    assert time.process_time() - busy < 0.1
    assert sbm_limits.contextual.g(4, 4).value == 2.5
    assert capfd.readouterr().err == ""


def edge_count(seed):
    return len(sample.block(nodes=20000, seed=seed, **MODEL).edges)


def test_a_forked_process_can_work():
    counts = [edge_count(seed) for seed in range(2)]
    with multiprocessing.get_context("fork").Pool(2) as pool:
        assert pool.map_async(edge_count, range(2)).get(60) == counts


def test_the_wheel_installs_the_command_with_its_notices():
    def run(*arguments):
        program = os.path.join(os.path.dirname(sys.executable), "sbm-limits")
        return subprocess.run([program, *arguments], capture_output=True, text=True, check=False)

    assert run("--version").stdout.split() == ["sbm-limits", sbm_limits.__version__]
    assert run("infer", "missing.txt").returncode == 2
    notices = run("licenses").stdout
    assert all(name in notices for name in ["GMP", "MPFR", "rug", "GNU LESSER GENERAL PUBLIC"])
