"""How fast episodes are collected and exported, how large they are, and whether memory is flat.

python benchmarks/exporting.py [--episodes 100] [--policy operator] [--workers 2]
python benchmarks/exporting.py --memory
"""

import argparse
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import rollwalk as rw

EXPORTS = {
    "robomimic, state": "--out state.hdf5",
    "LeRobot, state": "--out state",
    "robomimic, 96×96 colour": "--out colour.hdf5 --camera head:96x96",
    "LeRobot, 96×96 video": "--out colour --camera head:96x96",
    "LeRobot, with depth and ids": "--out all --camera head:96x96:rgb,depth,segmentation",
}


def run(words, folder):
    """Seconds on the clock, seconds of processor, and the MiB of the largest process."""
    start = time.monotonic()
    command = [sys.executable, "-m", "rollwalk", *words.split()]
    process = subprocess.Popen(
        command, cwd=folder, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE
    )
    errors = process.stderr.read()
    _, process.returncode, usage = os.wait4(process.pid, 0)
    if process.returncode != 0:
        sys.exit(errors.decode())
    return time.monotonic() - start, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024


def size_of(path):
    return sum(each.stat().st_size for each in [path, *path.rglob("*")] if each.is_file())


def speed(arguments, folder):
    count, workers = arguments.episodes, f"--workers {arguments.workers}"
    collect = f"collect --out demos --task fetch -o scene=room --episodes {count}"
    jobs = {"collect": f"{collect} --policy {arguments.policy}"}
    jobs |= {name: f"export {words} demos" for name, words in EXPORTS.items()}
    print(f"{'':28}{'episodes/min':>14}{'CPU s each':>12}{'kB/min':>9}{'peak MiB':>10}")
    minutes = None
    for name, words in jobs.items():
        clock, processor, memory = run(f"{words} {workers}", folder)
        if minutes is None:
            recordings = map(rw.Recording.open, folder.glob("demos/*.mcap"))
            minutes = sum(recording.duration for recording in recordings) / 60
        size = size_of(folder / words.split()[2]) / 1000 / minutes
        rate, each = 60 * count / clock, processor / count
        print(f"{name:28}{rate:14.0f}{each:12.2f}{size:9.0f}{memory:10.0f}", flush=True)
    print(f"An episode lasts {60 * minutes / count:.1f} s on average.")


def memory(arguments, folder):
    """Short episodes in two scenes, so that many can be run and the kept scenes do not count."""
    task = "--task navigate -o scene=room -o scenes=2 -o max_seconds=0.5"
    for count in (arguments.episodes, 10 * arguments.episodes):
        jobs = {
            "collect": f"collect {task} --episodes {count} --out {count}",
            "robomimic": f"export {count} --out {count}.hdf5 --camera head:96x96",
            "LeRobot": f"export {count} --out {count}.set --camera head:96x96",
        }
        peaks = [f"{name} {run(f'{it} --workers 1', folder)[2]:.0f}" for name, it in jobs.items()]
        print(f"{count} episodes, peak MiB: {', '.join(peaks)}", flush=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--episodes", type=int, default=100)
    parser.add_argument("--policy", default="operator")
    parser.add_argument("--workers", type=int, default=2)
    parser.add_argument("--memory", action="store_true", help="compare that many with ten times so")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        (memory if arguments.memory else speed)(arguments, Path(scratch))
