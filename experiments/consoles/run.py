#!/usr/bin/env python3
"""Measure games through libretro cores, and print the result as Markdown."""

import argparse
import json
import subprocess
import sys
import tempfile
from pathlib import Path

sys.path.append(str(Path(__file__).resolve().parents[1]))

import games

HERE = Path(__file__).resolve().parent
LABELS = games.by_name(HERE / "games.csv")
CONSTANTS = ("takeoff_speed", "rise_gravity", "fall_gravity")
#: Labels have four significant digits.
EQUAL = 1e-3
PEER_FRAMES = 2000


def load(fetched: Path, with_starts: bool) -> list[games.Game]:
    library = games.by_name(fetched / "library.csv")
    starts = {name: HERE / "starts" / f"{name}.txt" if with_starts else None for name in LABELS}
    return [games.Game(name, fetched.resolve() / library[name]["rom"], starts[name], LABELS[name]) for name in LABELS]


def measured(hangtime: str, library: list[games.Game], out: Path, *flags: str) -> dict[str, games.Row]:
    """A folder that exists is scored as it is."""
    return games.by_name(out / "parameters.csv") if out.exists() else games.run(hangtime, library, out, *flags)


def wrong_answers(row: games.Row, label: games.Row, tolerance: int) -> list[str]:
    if row["status"] != "ok":
        return [row["status"]]
    wrong = [column for column in ("jump_button", "has_control") if row[column].lower() != label[column].lower()]
    if not label["max_height"]:
        wrong += [] if "height_varies" in row["warnings"] else ["max_height"]
    elif abs(float(row["max_height"]) - float(label["max_height"])) > tolerance:
        wrong.append("max_height")
    return [f"`{column}` {row[column]}" for column in wrong]


def wrong_constants(row: games.Row, label: games.Row, may_be_a_step_off: bool) -> list[str]:
    def is_equal(column: str) -> bool:
        steps = [float(label["rise_gravity"] or 0)] if may_be_a_step_off and column == "takeoff_speed" else []
        gap = abs(float(row[column] or "inf") - float(label[column]))
        return any(abs(gap - allowed) <= EQUAL for allowed in (0, *steps))

    return [column for column in CONSTANTS if label[column] and not is_equal(column)]


def against_labels(title: str, rows: dict[str, games.Row]) -> None:
    table, right, equal, silent = [], 0, 0, []
    for name, label in LABELS.items():
        row = rows[name]
        answers, constants = wrong_answers(row, label, 2), wrong_constants(row, label, may_be_a_step_off=True)
        right += not answers
        if float(row["model_match"] or 0) >= 0.99:
            equal += sum(bool(label[column]) for column in CONSTANTS) - len(constants)
        faults = answers + [f"`{column}` {row[column]} for {label[column]}" for column in constants if row[column]]
        silent += [name] if faults and not row["warnings"] and row["status"] != "failed" else []
        cells = [row[column] for column in ("console", "max_height", "model_match", "warnings")]
        table.append([name, *cells, ", ".join(faults)])
    labelled = sum(bool(label[column]) for label in LABELS.values() for column in CONSTANTS)
    print(f"## {title}\n")
    header = ["Right jumps", "Equal constants, with a model that replays", "Against a label with no warning"]
    games.print_table(header, [[f"{right} of {len(LABELS)}", f"{equal} of {labelled}", ", ".join(silent) or "none"]])
    games.print_table(["Game", "Console", "Height", "Model's match", "Warnings", "Against its label"], table)


def control(hangtime: str, homebrew: Path, out: Path) -> None:
    library = games.load(homebrew, "corpus-starts") + games.load(homebrew, "habits-starts")
    ours = measured(hangtime, library, out / "ours", "--standing-only", "--core", "fast")
    theirs = measured(hangtime, library, out / "nestopia", "--standing-only", "--libretro", "nestopia")
    jumps, table = [name for name, row in ours.items() if row["status"] == "ok"], []
    for rule, may_be_a_step_off in (("To the digit", False), ("A take-off may be one step of gravity off", True)):
        faults = {
            name: wrong_answers(theirs[name], ours[name], 0)
            + wrong_constants(theirs[name], ours[name], may_be_a_step_off)
            for name in jumps
        }
        unequal = [f"{name} ({', '.join(found)})" for name, found in faults.items() if found]
        table.append([rule, f"{len(jumps) - len(unequal)} of {len(jumps)}", "; ".join(unequal)])
    print("## Nestopia against our own core\n")
    games.print_table(["Rule", "Equal jumps", "The others"], table)


def share(hangtime: str, peer: str, game: games.Game, core: str) -> list[str]:
    with tempfile.TemporaryDirectory() as folder:
        before = games.cpu_seconds()
        command = [hangtime, "measure", *game.arguments(), "--libretro", core, "--out", folder]
        subprocess.run(command, capture_output=True, check=True)
        seconds = games.cpu_seconds() - before
        result = json.loads(next(Path(folder).glob("games/*/result.json")).read_text(encoding="utf-8"))
        # The peer plays only FCEUX's movies, and so only Start, A and the D-pad.
        movie = Path(folder) / "start.fm2"
        movie.write_text(as_movie(next(Path(folder).glob("games/*/start.txt"))), encoding="utf-8")
        rate = float(subprocess.check_output([peer, core, game.rom, movie, str(PEER_FRAMES)], text=True).split()[-1])
    frames = result["made_with"]["emulated_frames"]
    return [game.name, result["row"]["emulator"], frames, f"{frames / rate / seconds:.0%}"]


def as_movie(script: Path) -> str:
    order, lines = ("right", "left", "down", "up", "start", "select", "b", "a"), []
    for buttons, frames in (step.split() for step in script.read_text(encoding="utf-8").splitlines()):
        marks = "".join("x" if button in buttons.split("+") else "." for button in order)
        lines += [f"|0|{marks}|||\n"] * int(frames)
    return "".join(lines)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("hangtime", help="the program to test")
    parser.add_argument("fetched", type=Path, help="the folder of the games of games.csv")
    parser.add_argument("homebrew", type=Path, help="the folder that `hangtime fetch homebrew` wrote")
    parser.add_argument("out", type=Path, help="where the runs go")
    parser.add_argument("--libretro", action="append", default=[], metavar="CORE", help="as for hangtime")
    parser.add_argument("--peer", help="libretro_fps, built")
    parser.add_argument("--time", nargs=2, action="append", default=[], metavar=("GAME", "CORE"))
    arguments = parser.parse_args()
    flags = ["--standing-only", *(f"--libretro={core}" for core in arguments.libretro)]
    print("# Result\n\nWritten by `run.py`. hangtime was developed on all of these games.\n")
    for title, folder in (("From starts", "starts"), ("From bare ROMs", "bare")):
        library = load(arguments.fetched, with_starts=folder == "starts")
        against_labels(title, measured(arguments.hangtime, library, arguments.out / folder, *flags))
    control(arguments.hangtime, arguments.homebrew, arguments.out)
    started = {game.name: game for game in load(arguments.fetched, with_starts=True)}
    print("## Emulation's share of the time\n")
    rows = [share(arguments.hangtime, arguments.peer, started[name], core) for name, core in arguments.time]
    games.print_table(["Game", "Core", "Frames", "Share"], rows)


if __name__ == "__main__":
    main()
