#!/usr/bin/env python3
"""Time hangtime against the paper's experiment in FCEUX, or against another build. Prints Markdown."""

import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass, replace
from pathlib import Path

sys.path.append(str(Path(__file__).resolve().parents[1]))

import games
from games import Game

# The peer runs the same number of frames for every game, so a few games give its time.
PEER_GAMES = 3
PROTOCOL = Path(__file__).resolve().parent / "peers/paper_protocol.lua"
STANDING = ["--standing-only"]
FAST = [*STANDING, "--core", "fast"]


@dataclass
class Cost:
    seconds: float
    cpu_seconds: float
    megabytes: float
    output: str


def run(command: list[str], environment: dict[str, str] | None = None) -> Cost:
    began = time.perf_counter()
    with tempfile.TemporaryFile("w+") as output:
        child = subprocess.Popen(command, stdout=output, stderr=subprocess.DEVNULL, env=environment)
        usage = os.wait4(child.pid, 0)[2]
        output.seek(0)
        return Cost(time.perf_counter() - began, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024, output.read())


def peer(game: Game) -> float:
    environment = os.environ | {"MOVIE": str(game.start), "SDL_AUDIODRIVER": "dummy"}
    fceux = ["xvfb-run", "-a", "/usr/games/fceux", "--sound", "0", "--loadlua", str(PROTOCOL), str(game.rom)]
    cost = run(fceux, environment)
    if "done" not in cost.output:
        sys.exit(f"FCEUX didn't finish {game.name}")
    return cost.seconds


def measure(hangtime: str, game: Game, flags: list[str]) -> Cost:
    return run([hangtime, "measure", *game.arguments(), "--json", *flags])


def line(what: str, costs: list[Cost], peer_seconds: float) -> None:
    if not costs:
        return
    median, worst = statistics.median(cost.seconds for cost in costs), max(cost.seconds for cost in costs)
    memory = max(cost.megabytes for cost in costs)
    ratios = f"{peer_seconds / median:.1f} | {peer_seconds / worst:.1f}"
    print(f"| {what} | {len(costs)} | {median:.2f} | {worst:.2f} | {ratios} | {memory:.0f} |", flush=True)


def batch(hangtime: str, rows: list[Game], count: int, jobs: int) -> tuple[float, float, float]:
    """Seconds and peak megabytes until the table is written, and peak megabytes with the study."""
    with tempfile.TemporaryDirectory() as folder:
        library, out = Path(folder, "library.csv"), Path(folder, "out")
        with library.open("w", encoding="utf-8", newline="") as file:
            games.write_library((replace(rows[n % len(rows)], name=str(n)) for n in range(count)), file)
        command = [hangtime, "run", str(library), "--out", str(out), "--jobs", str(jobs), *FAST]
        began = time.perf_counter()
        child = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
        while not (out / "parameters.csv").exists():
            time.sleep(0.02)
        seconds = time.perf_counter() - began
        status = Path(f"/proc/{child.pid}/status").read_text(encoding="utf-8")
        measuring = float(status.split("VmHWM:")[1].split()[0]) / 1024
        return seconds, measuring, os.wait4(child.pid, 0)[2].ru_maxrss / 1024


def against_baseline(hangtime: str, baseline: str, started: list[Game], bare: list[Game]) -> None:
    """The two take turns on each game, so that other load falls on both."""
    jobs = [
        ("Standing jump from a movie, `--core fast`", started, FAST),
        ("Standing jump from a movie, default cores", started, STANDING),
        ("From a bare ROM, with every mechanic", bare, []),
    ]
    lines = []
    for what, chosen, flags in jobs:
        pairs = [(measure(hangtime, game, flags), measure(baseline, game, flags)) for game in chosen]
        ours, theirs = ([pair[side].cpu_seconds for pair in pairs] for side in (0, 1))
        medians = statistics.median(ours), statistics.median(theirs)
        figures = [*medians, medians[0] / medians[1], sum(ours) / sum(theirs)]
        memory = max(pair[0].megabytes for pair in pairs)
        lines.append([what, len(pairs), *(f"{figure:.2f}" for figure in figures), f"{memory:.0f}"])
    ratios = ["Ratio of medians", "Ratio of totals"]
    games.print_table(["Job", "Games", "Median CPU, s", "The baseline's", *ratios, "Most memory, MB"], lines)


def against_fceux(hangtime: str, started: list[Game], bare: list[Game]) -> None:
    peer_seconds = statistics.median(peer(game) for game in started[:: len(started) // PEER_GAMES + 1])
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


def main() -> None:
    parser = games.parser(__doc__)
    parser.add_argument("--baseline", metavar="HANGTIME", help="compare with this build instead of FCEUX")
    args = parser.parse_args()
    started, bare = (games.load(args.fetched, name, args.only) for name in ("corpus-starts", "corpus"))
    if not started:
        sys.exit("none of these games has a movie")
    if args.baseline:
        against_baseline(args.hangtime, args.baseline, started, bare)
    else:
        against_fceux(args.hangtime, started, bare)


if __name__ == "__main__":
    main()
