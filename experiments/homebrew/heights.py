#!/usr/bin/env python3
"""Whether `hangtime patch --height 120%` gives that height in another emulator, as Markdown."""

import argparse
import re
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path

sys.path.append(str(Path(__file__).resolve().parents[1]))

import games
import nestopia
from verdict import read_model

PERCENT, TOLERANCE = 120, 2
#: FCEUX runs no code on a movie's first frames, and emulators differ by a frame or two in how they power on.
SKIPPED_FRAMES = (2, 1, 3, 0)


@dataclass
class Outcome:
    name: str
    before: int
    #: What hangtime measures in the changed game, and what the other emulator shows.
    after: int | None = None
    confirmed: int | None = None
    remark: str = ""

    @property
    def wanted(self) -> int:
        return round(self.before * PERCENT / 100)

    def is_near(self, height: int | None) -> bool:
        return height is not None and abs(height - self.wanted) <= TOLERANCE


def apply(patch: Path, rom: Path, out: Path) -> None:
    """By python-bps-continued or ips-util."""
    command = ["bps-apply", rom, out, patch] if patch.suffix == ".bps" else ["ips_util", "apply", patch, rom, "-o", out]
    subprocess.run([str(word) for word in command], check=True)


def try_game(hangtime: str, core: nestopia.Core, rom: Path, folder: Path, row: games.Row, patch: Path) -> Outcome:
    outcome, start = Outcome(row["name"], int(row["max_height"])), folder / "start.fm2"
    flags = ["--start", str(start), "--button", row["jump_button"], "--core", "fast"]
    command = [hangtime, "patch", str(rom), *flags, "--height", f"{PERCENT}%", "--out", str(patch)]
    done = subprocess.run(command, capture_output=True, text=True)
    if done.returncode != 0:
        outcome.remark = done.stderr.strip().removeprefix("error: ").split(";")[0]
        return outcome
    after = re.search(r"^After: [^.]*?(\d+) px (?:high|for \d+ frames? or more)", done.stdout, re.MULTILINE)
    outcome.after = int(after[1]) if after else None
    changed = patch.with_suffix(".nes")
    apply(patch, rom, changed)

    y = [variable for variable in read_model(folder).get("variables", []) if variable["name"] in ("y", "y_camera")]

    def height(rom: Path, start: Path, skipped: int) -> int | None:
        return core.height(rom, nestopia.read_movie(start)[skipped:], row["jump_button"], y)

    def is_in_sync(skipped: int) -> bool:
        return abs((height(rom, start, skipped) or 0) - outcome.before) <= TOLERANCE

    skipped = next(filter(is_in_sync, SKIPPED_FRAMES), None) if y else None
    if skipped is None:
        outcome.remark = "the unchanged game's jump isn't seen in the other emulator"
        return outcome
    outcome.confirmed = height(changed, start, skipped)
    if outcome.is_near(outcome.after) and not outcome.is_near(outcome.confirmed):
        # The higher jump may need more room, and then hangtime has measured it from another place.
        out = patch.parent / "out"
        subprocess.run(
            [hangtime, "measure", str(changed), *flags, "--standing-only", "--out", str(out)], capture_output=True
        )
        if (moved := out / "games" / changed.stem / "start.fm2").exists():
            outcome.confirmed = height(changed, moved, skipped)
    return outcome


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("hangtime", help="the program to test")
    parser.add_argument("core", type=Path, help="Nestopia's libretro core")
    parser.add_argument("folders", type=Path, nargs="+", help="output folders that run.py wrote")
    parser.add_argument("--only", type=games.game_names, default=[], metavar="NAME,...", help="just these games")
    args = parser.parse_args()
    core = nestopia.Core(args.core)
    outcomes: list[Outcome] = []
    for out in args.folders:
        library = games.by_name(out / "library.csv")
        for name, row in games.by_name(out / "parameters.csv").items():
            if row["status"] == "ok" and row["max_height"] and (not args.only or name in args.only):
                with tempfile.TemporaryDirectory() as scratch:
                    patch = Path(scratch) / ("higher.bps" if len(outcomes) % 2 else "higher.ips")
                    rom = Path(library[name]["rom"])
                    outcomes.append(try_game(args.hangtime, core, rom, out / "games" / name, row, patch))

    print(f"# A jump {PERCENT}% as high\n\nWritten by `heights.py`. hangtime was developed on all of these games.\n")
    seen = [it for it in outcomes if it.confirmed is not None]
    games.print_table(
        ["", "Jumps"],
        [
            ["With a height", len(outcomes)],
            [f"Within {TOLERANCE} px, as hangtime measures them", sum(it.is_near(it.after) for it in outcomes)],
            ["Patched, and played in Nestopia", len(seen)],
            [f"Within {TOLERANCE} px there", sum(it.is_near(it.confirmed) for it in seen)],
        ],
    )
    print("## The rest\n")
    rest = [it for it in outcomes if not (it.is_near(it.after) and it.is_near(it.confirmed))]
    rows = [[it.name, it.before, it.wanted, it.after, it.confirmed, it.remark] for it in rest]
    games.print_table(["Game", "Before", "Wanted", "After", "In Nestopia", "Why"], rows)


if __name__ == "__main__":
    main()
