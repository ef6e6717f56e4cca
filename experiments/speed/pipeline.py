#!/usr/bin/env python3
"""Time hangtime against the paper's experiment in FCEUX, and measure its scaling. Prints Markdown.

usage: pipeline.py HANGTIME PROTOCOL.lua WITH_STARTS.csv WITHOUT_STARTS.csv
"""

import csv
import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

# The peer runs the same number of frames for every game, so a few games give its time.
PEER_GAMES = 3
STANDING = ["--standing-only"]
FAST = [*STANDING, "--core", "fast"]


@dataclass
class Cost:
    seconds: float
    megabytes: float
    output: str


def run(command: list[str], environment: dict[str, str] | None = None) -> Cost:
    began = time.perf_counter()
    with tempfile.TemporaryFile("w+") as output:
        child = subprocess.Popen(command, stdout=output, stderr=subprocess.DEVNULL, env=environment)
        usage = os.wait4(child.pid, 0)[2]
        output.seek(0)
        return Cost(time.perf_counter() - began, usage.ru_maxrss / 1024, output.read())


def games(library: Path) -> list[dict[str, str]]:
    with library.open(encoding="utf-8") as file:
        rows = list(csv.DictReader(file))
    return [row | {key: str(library.parent / row[key]) for key in ("rom", "start") if row.get(key)} for row in rows]


def peer(script: str, game: dict[str, str]) -> float:
    environment = os.environ | {"MOVIE": game["start"], "SDL_AUDIODRIVER": "dummy"}
    cost = run(["xvfb-run", "-a", "/usr/games/fceux", "--sound", "0", "--loadlua", script, game["rom"]], environment)
    if "done" not in cost.output:
        sys.exit(f"FCEUX didn't finish {game['name']}")
    return cost.seconds


def measure(hangtime: str, game: dict[str, str], flags: list[str]) -> Cost:
    start = ["--start", game["start"]] if game.get("start") else []
    return run([hangtime, "measure", game["rom"], *start, "--json", *flags])


def line(what: str, costs: list[Cost], peer_seconds: float) -> None:
    median, worst = statistics.median(cost.seconds for cost in costs), max(cost.seconds for cost in costs)
    memory = max(cost.megabytes for cost in costs)
    ratios = f"{peer_seconds / median:.1f} | {peer_seconds / worst:.1f}"
    print(f"| {what} | {len(costs)} | {median:.2f} | {worst:.2f} | {ratios} | {memory:.0f} |", flush=True)


def batch(hangtime: str, rows: list[dict[str, str]], count: int, jobs: int) -> tuple[float, float, float]:
    """Seconds and peak megabytes until the table is written, and peak megabytes with the study."""
    with tempfile.TemporaryDirectory() as folder:
        library, out = Path(folder, "library.csv"), Path(folder, "out")
        lines = [f"{n},{rows[n % len(rows)]['rom']},{rows[n % len(rows)]['start']}\n" for n in range(count)]
        library.write_text("name,rom,start\n" + "".join(lines), encoding="utf-8")
        command = [hangtime, "run", str(library), "--out", str(out), "--jobs", str(jobs), *FAST]
        began = time.perf_counter()
        child = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
        while not (out / "parameters.csv").exists():
            time.sleep(0.02)
        seconds = time.perf_counter() - began
        status = Path(f"/proc/{child.pid}/status").read_text(encoding="utf-8")
        measuring = float(status.split("VmHWM:")[1].split()[0]) / 1024
        return seconds, measuring, os.wait4(child.pid, 0)[2].ru_maxrss / 1024


def main(hangtime: str, script: str, with_starts: Path, without: Path) -> None:
    started, bare = games(with_starts), games(without)
    peer_seconds = statistics.median(peer(script, game) for game in started[:: len(started) // PEER_GAMES + 1])
    print(f"The peer takes {peer_seconds:.1f} s a game.\n")
    print("| Job | Games | Median, s | Slowest, s | Peer / median | Peer / slowest | Most memory, MB |")
    print("|---|--:|--:|--:|--:|--:|--:|")
    for what, flags in [("`--core fast`", FAST), ("default cores", STANDING)]:
        line(f"Standing jump from a movie, {what}", [measure(hangtime, game, flags) for game in started], peer_seconds)
    costs = [measure(hangtime, game, []) for game in bare]
    for what, jumps in [("From a bare ROM, with every mechanic", True), ("Giving up on a bare ROM", False)]:
        line(what, [cost for cost in costs if (json.loads(cost.output)["status"] == "ok") == jumps], peer_seconds)

    print(
        "\n| Games | Threads | Measuring, s | Memory while measuring, MB | With the study, MB |\n|--:|--:|--:|--:|--:|"
    )
    for count, jobs in [(100, 1), (100, 2), (1000, 2)]:
        seconds, measuring, whole = batch(hangtime, started, count, jobs)
        print(f"| {count} | {jobs} | {seconds:.1f} | {measuring:.0f} | {whole:.0f} |", flush=True)


if __name__ == "__main__":
    if len(sys.argv) != 5:
        sys.exit(__doc__)
    main(sys.argv[1], sys.argv[2], Path(sys.argv[3]), Path(sys.argv[4]))
