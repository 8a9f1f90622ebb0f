"""Runs resolve.py on a local cluster of two executors, once normally and once with one killed, and compares with one process.

Needs pyspark, psutil and Java:  python tools/spark/check.py INPUT.jsonl coref resolve [OPTION...]
"""

import os
import re
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path

import psutil

documents, *command = sys.argv[1:]
PARTITIONS = 8


def kill_busy_executor(job):
    """Kills an executor of this job that is running the command, if there is one."""
    with suppress(psutil.NoSuchProcess):
        for executor in job.children():
            is_executor = any(word.endswith("CoarseGrainedExecutorBackend") for word in executor.cmdline())
            if is_executor and any("resolve" in each.cmdline() for each in executor.children(recursive=True)):
                executor.kill()
                return True
    return False


def run_on_spark(directory, kill):
    """Returns the job's output and the driver's log."""
    output, log = directory / "output", directory / "log"
    submit = [Path(sys.executable).with_name("spark-submit"), "--master", "local-cluster[2,1,1024]"]
    recipe = [Path(__file__).with_name("resolve.py"), f"--partitions={PARTITIONS}", documents, output]
    path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
    env = {**os.environ, "PATH": path, "SPARK_LOCAL_IP": "127.0.0.1"}
    with log.open("w") as file:
        job = psutil.Popen([*submit, *recipe, "--", *command], env=env, stdout=file, stderr=file)
        while job.poll() is None:
            time.sleep(0.1)
            if kill and "Finished task" in log.read_text():
                kill = not kill_busy_executor(job)
    assert job.returncode == 0, log.read_text()
    return b"".join(part.read_bytes() for part in sorted(output.glob("part-*"))), log.read_text()


expected = subprocess.run([*command, documents], stdout=subprocess.PIPE, check=True).stdout
for kill in (False, True):
    with tempfile.TemporaryDirectory() as directory:
        actual, log = run_on_spark(Path(directory), kill)
    executors = set(re.findall(r"Starting task .*executor (\d+)", log))
    lost = len(re.findall(r"Lost task .*ExecutorLostFailure", log))
    assert len(executors) >= 2 and (lost > 0) == kill, log
    assert actual == expected, "Spark's output differs from one process's"
    print(f"{len(actual.splitlines())} records equal one process's; executors: {len(executors)}, tasks lost: {lost}")
