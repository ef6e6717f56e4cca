"""Each feature through each interface, on a small and a large input. None needs a game of anyone else's."""

import os
import signal
import subprocess
import sys
import urllib.request
from pathlib import Path

import games
import made_up
from costs import HERE, Bench, cost

COSTS = ["CPU s", "MB"]
CARTRIDGES = sorted((games.HABITS / "roms").iterdir())
ROM = games.HABITS / "roms/plumber.nes"
START = games.HABITS / "starts/plumber.txt"
#: The demo games with the least and the most in their folders.
SMALL_AND_LARGE = ("Castlevania II (re-creation)", "Super Mario Bros. 2 - Princess (re-creation)")


def load_the_page(server: subprocess.Popen[str]) -> None:
    address = server.stdout.readline().strip() if server.stdout else ""
    try:
        urllib.request.build_opener(urllib.request.ProxyHandler({})).open(address).read()
    finally:
        os.kill(server.pid, signal.SIGTERM)


def commands(bench: Bench) -> None:
    lines = []

    def time(what: str, *words: object) -> None:
        lines.append([f"`{words[0]}`", what, *cost(bench.hangtime, *words, folder=bench.work).cells()])

    time("Bash", "completions", "bash")
    for count in (2, 20):
        time(f"{count} files", "fetch", made_up.list_to_fetch(bench, count), "--out", f"fetched-{count}")
    for count in (2, 20):
        time(f"{count} bare ROMs", "run", *CARTRIDGES[:count], "--out", f"run-{count}")
    time("The standing jump, from a start", "measure", ROM, "--start", START, "--standing-only")
    time("Every move, from a bare ROM", "measure", ROM)
    for frames in (3000, 30_000):
        time(f"{frames} frames", "preview", ROM, "--frames", frames, "--png", f"{frames}.png")
    for frames in (3000, 30_000):
        served = cost(
            bench.hangtime, "play", ROM, "--start", f"wait {frames}", exit_status=None, meanwhile=load_the_page
        )
        lines.append(["`play`", f"The page, after a start of {frames} frames", *served.cells()])
    time("One constant", "patch", ROM, "--start", START, "--set", "takeoff_speed=4.5", "--out", "set.ips")
    time("A height", "patch", ROM, "--start", START, "--height", "130%", "--out", "height.ips")
    for trials in (30, 300):
        time(f"{trials} trials", "fit", made_up.trace(bench, trials))
    folders = [made_up.demos(bench) / name for name in SMALL_AND_LARGE]
    for command, *flags in (
        ["simulate", "--hold", "120"],
        ["export", "--to", "js"],
        ["tune", "--height", "90"],
        ["page"],
    ):
        for size, folder in zip(("A short jump", "A long one"), folders, strict=True):
            time(size, command, folder, *flags)
    time("Those two", "compare", *folders, "--out", "compared.png")
    games.print_table(["Command", "Input", *COSTS], lines)


def api(bench: Bench) -> None:
    built, program = bench.hangtime.parent, bench.work / "api"
    library = ["--extern", f"hangtime={built / 'libhangtime.rlib'}", "-L", built / "deps"]
    cost("rustc", "--edition", "2024", "-O", *library, HERE / "api.rs", "-o", program)
    model = made_up.demos(bench) / SMALL_AND_LARGE[1] / "model.json"
    jobs: list[tuple[str, list[object]]] = [
        ("`measure`, the standing jump from a start", ["measure", ROM, START]),
        ("`measure`, every move from a bare ROM", ["measure", ROM]),
        ("`Model::simulate`, 100 times", ["simulate", model, 100]),
        ("`Model::simulate`, 1000 times", ["simulate", model, 1000]),
    ]
    games.print_table(["Call", *COSTS], [[what, *cost(program, *words).cells()] for what, words in jobs])


def analysed(bench: Bench, count: int, has_folders: bool) -> Path:
    return bench.work / f"{made_up.study(bench, count, has_folders).name}-analysed"


def study(bench: Bench) -> None:
    lines = []
    for count, has_folders in [(52, False), (1000, False), (10_000, False), (100, True), (1000, True)]:
        table, out = made_up.study(bench, count, has_folders), analysed(bench, count, has_folders)
        line: list[object] = ["`analyze`", f"{count} {'games with their folders' if has_folders else 'rows'}"]
        for program, folder in [(bench.hangtime, out), (bench.baseline, bench.work / f"{out.name}-earlier")]:
            line += cost(program, "analyze", table / "parameters.csv", "--out", folder).cells()
            line.append(f"{(folder / 'report.html').stat().st_size / 1e6:.1f}")
        lines.append(line)
    for count in (100, 1000):
        folder, package = made_up.study(bench, count, True), bench.work / f"{count}.zip"
        jobs: list[list[object]] = [["pack", folder, "--out", package], ["verify", package]]
        for words in jobs:
            lines.append(
                [f"`{words[0]}`", f"A folder of {count} games", *cost(bench.hangtime, *words).cells(), *[""] * 4]
            )
    games.print_table(["Command", "Input", *COSTS, "Report, MB", "The baseline's CPU s", "MB", "Report, MB"], lines)


def adding(bench: Bench) -> None:
    lines = []
    for count in (100, 1000):
        library, rows = bench.work / "shelf.csv", made_up.shelf(bench, count + 1)
        line: list[object] = [count]
        for build, program in enumerate([bench.hangtime, bench.baseline]):
            out = bench.work / f"shelf-{count}-{build}"
            for size in (count, count + 1):
                with library.open("w", encoding="utf-8", newline="") as file:
                    games.write_library(rows[:size], file)
                line += cost(program, "run", library, "--out", out, "--standing-only", "--core", "fast").cells()
        lines.append(line)
    header = ["Measuring all, CPU s", "MB", "Adding one, CPU s", "MB"]
    games.print_table(["Games", *header, "The baseline's CPU s for all", *header[1:]], lines)


def report(bench: Bench) -> None:
    print("| Games | Browser | Opening, CPU s | Sorting both ways, CPU s | MB |\n|---|---|---|---|---|")
    for count in (100, 1000):
        out = analysed(bench, count, True)
        if not out.exists():
            cost(bench.hangtime, "analyze", made_up.study(bench, count, True), "--out", out)
        for line in cost("node", HERE / "open.js", out / "report.html").output.splitlines():
            print(f"| {count} {line}")
    print()


def archive(bench: Bench) -> None:
    lines = []
    for count in (150, 1500):
        folder = made_up.collection(bench, count)
        for source, what in [("roms", "A folder"), ("all.7z", "A solid 7z"), ("list.csv", "The same, in any order")]:
            out = folder / f"{source}-out"
            # Each game fails, since no core has its board.
            spent = cost(bench.hangtime, "run", folder / source, "--out", out, exit_status=1)
            if (out / "parameters.csv").read_text(encoding="utf-8").count("mapper 251") != count:
                sys.exit(f"hangtime didn't read every ROM of {source}")
            lines.append([count, what, *spent.cells()])
    games.print_table(["ROMs of 256 KiB", "In", *COSTS], lines)
