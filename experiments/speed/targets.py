"""hangtime beside an earlier build, another emulator, the paper's experiment and its own CPU time."""

import json
import os
import statistics
import sys
from dataclasses import replace
from pathlib import Path

import games
from costs import HERE, ROOT, Bench, cost
from games import Game

#: The games on which the fast core leads by least, or once did. They have no movie, so hangtime finds them a start.
BUSY = ("isostasy", "smshtest", "cave", "hollow-nes", "dabg")
#: FCEUX runs the same number of frames for every game, so a few games give its time.
FCEUX_GAMES = 3
#: Of each kind of console.
WALL_GAMES = 3


def other_consoles(bench: Bench) -> list[Game]:
    """The fetched games that aren't for the NES, and that the support of libretro wasn't first developed on."""
    first = games.by_name(HERE.parent / "consoles/games.csv")
    rows = games.read(bench.fetched / "library.csv")
    further = [row for row in rows if not row["rom"].lower().endswith(".nes") and row["name"] not in first]
    return [Game(row["name"], bench.fetched / row["rom"], None, {}) for row in further]


def library_of(chosen: list[Game], path: Path) -> Path:
    with path.open("w", encoding="utf-8", newline="") as file:
        games.write_library(chosen, file)
    return path


def default_run(bench: Bench, name: str, chosen: list[Game]) -> None:
    library = library_of(chosen[:: bench.every], bench.work / f"{name}.csv")
    lines, seconds = [], []
    for build, program in [("baseline", bench.baseline), ("this", bench.hangtime)]:
        out = bench.work / f"{name}-{build}"
        # A game that fails makes the exit status 1.
        spent = cost(program, "run", library, "--out", out, exit_status=None)
        statuses = [row["status"] for row in games.read(out / "parameters.csv")]
        seconds.append(spent.cpu_seconds)
        lines.append([build, len(statuses), statuses.count("ok"), *spent.cells(), f"{seconds[-1] / seconds[0]:.2f}"])
    games.print_table(["Build", "Games", "Jumps found", "CPU s", "MB", "Share of the baseline's time"], lines)


def nes(bench: Bench) -> None:
    default_run(bench, "nes", games.load(bench.fetched, "more"))


def consoles(bench: Bench) -> None:
    default_run(bench, "consoles", other_consoles(bench))


def core(bench: Bench) -> None:
    chosen = games.load(bench.fetched, "corpus-starts")[:: bench.every]
    busy = [game for name in ("wider", "further", "more") for game in games.load(bench.fetched, name, BUSY)]
    games.run(str(bench.hangtime), busy, bench.work / "busy", "--standing-only", "--core", "fast")
    chosen += [replace(game, start=bench.work / "busy/games" / game.name / "start.fm2") for game in busy]
    runner = bench.work / "libretro_fps"
    cost("cc", "-std=gnu17", "-O2", HERE / "peers/libretro_fps.c", "-o", runner, "-ldl")
    variables = {
        "HANGTIME_ROMS": library_of(chosen, bench.work / "core.csv"),
        "HANGTIME_PEER_RUNNER": runner,
        "HANGTIME_PEER_CORES": os.pathsep.join(map(str, bench.peers)),
    }
    test = ["--lib", "machine::nes::tests::speed", "--", "--ignored", "--nocapture"]
    output = cost("cargo", "test", "--locked", "--release", *test, variables=variables).output
    print(*(line for line in output.splitlines() if line.startswith("|")), "", sep="\n")


def fceux(bench: Bench) -> None:
    chosen = games.load(bench.fetched, "corpus-starts")[:: bench.every]
    peers, ours = [], []
    for at, game in enumerate(chosen):
        if at % (len(chosen) // FCEUX_GAMES + 1) == 0:
            script = ["--sound", "0", "--loadlua", HERE / "peers/paper_protocol.lua"]
            variables = {"MOVIE": game.start, "SDL_AUDIODRIVER": "dummy", "HOME": bench.work}
            # It may crash as the script ends it.
            peers.append(
                cost("xvfb-run", "-a", "/usr/games/fceux", *script, game.rom, variables=variables, exit_status=None)
            )
            if "done" not in peers[-1].output:
                sys.exit(f"FCEUX didn't finish {game.name}")
        ours.append(cost(bench.hangtime, "measure", *game.arguments(), "--standing-only").cpu_seconds)
    peer, median, slowest = statistics.median(run.cpu_seconds for run in peers), statistics.median(ours), max(ours)
    figures = [f"{peer:.1f}", f"{median:.2f}", f"{slowest:.2f}", f"{peer / median:.1f}", f"{peer / slowest:.1f}"]
    header = ["Games", "FCEUX, CPU s", "Our median", "Our slowest", "FCEUX / median", "FCEUX / slowest"]
    games.print_table(header, [[len(chosen), *figures]])


def wall(bench: Bench) -> None:
    jumping = [game for game in games.load(bench.fetched, "more") if game.label["expect"] == "jump"]
    lines = []
    for game in [*jumping[:WALL_GAMES], *other_consoles(bench)[:WALL_GAMES]][:: bench.every]:
        spent = cost(bench.hangtime, "measure", game.rom, "--json")
        share = f"{spent.wall_seconds / spent.cpu_seconds:.2f}"
        lines.append(
            [game.name, json.loads(spent.output)["console"], f"{spent.wall_seconds:.1f}", *spent.cells(), share]
        )
    games.print_table(["Game", "Console", "Wall s", "CPU s", "MB", "Wall / CPU"], lines)


def tests(bench: Bench) -> None:
    lines, seconds = [], []
    for at, name in enumerate([bench.baseline_commit, "HEAD"]):
        clone, commit = bench.work / f"clone-{at}", cost("git", "rev-parse", "--short", name).output.strip()
        cost("git", "clone", "--no-checkout", ROOT, clone)
        cost("git", "checkout", commit, folder=clone)
        steps = [cost("cargo", "test", "--locked", *flags, folder=clone).cpu_seconds for flags in (["--no-run"], [])]
        seconds.append(sum(steps))
        lines.append([commit, *(f"{step:.0f}" for step in steps), f"{seconds[-1] / seconds[0]:.2f}"])
    games.print_table(["Commit", "Building, CPU s", "Testing, CPU s", "Share of the baseline's time"], lines)
