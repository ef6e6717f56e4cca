#!/usr/bin/env python3
"""Hold each exact model to Nestopia's RAM, on random presses after random waits, and print the result as Markdown."""

import argparse
import ctypes
import json
import random
import subprocess
import sys
import tempfile
from itertools import groupby, pairwise
from pathlib import Path
from typing import Any

sys.path.append(str(Path(__file__).resolve().parents[1]))

import games
from nestopia import BUTTONS, Core, GameInfo, read_movie, rise
from verdict import read_model

TRIALS, LONGEST_WAIT, FRAMES = 20, 16, 240
#: The two emulators start a few frames apart, so the model may begin at any of this many waits.
WAITS = 80
PLAYER = """
import { Jump } from "./jump.mjs";
const play = (script, wait) => {
  const jump = new Jump();
  for (let frame = 0; frame < wait; frame++) jump.step(false);
  return script.map((down) => (jump.step(down), jump.height));
};
const waits = [...Array(WAITS).keys()];
console.log(JSON.stringify(SCRIPTS.map((script) => waits.map((wait) => play(script, wait)))));
"""


def script(chance: random.Random, air_frames: int) -> list[bool]:
    """A press of any length, and in half of the scripts a second one before the apex."""
    buttons = [True] * chance.randint(2, max(air_frames // 2, 2))
    if chance.random() < 0.5 and len(buttons) < air_frames // 3:
        buttons += [False] * chance.randint(2, 4) + [True] * chance.randint(2, 6)
    return buttons + [False] * (FRAMES - len(buttons))


def steps(heights: list[int]) -> list[int]:
    """The moves of the first flight, without its first and last, which the floor has a part in. Lag leaves no mark."""
    changes = [height for height, _ in groupby([0, *heights])]
    first = next((at for at, height in enumerate(changes) if height > 1), len(changes))
    last = next((at for at in range(first, len(changes)) if changes[at] <= 1), len(changes))
    return [after - before for before, after in pairwise(changes[first:last])]


def flown(core: Core, y: list[dict[str, Any]], button: str, buttons: list[bool]) -> list[int]:
    pad, heights, height = {BUTTONS[name] for name in button.split("+")}, [], 0
    for is_down in buttons:
        before = [core.read(variable) for variable in y]
        core.run(pad if is_down else set())
        for variable, old in zip(y, before, strict=True):
            units = variable["units_per_pixel"]
            height += round(rise(variable, old // units * units, core.read(variable) // units * units))
        heights.append(height)
        if height <= 0 < max(heights) - 1:
            break
    return heights


def predicted(hangtime: str, folder: Path, scripts: list[list[bool]]) -> Any:
    """For each script and wait, the heights of the exported class."""
    with tempfile.TemporaryDirectory() as scratch:
        subprocess.run(
            [hangtime, "export", folder, "--to", "js", "--out", f"{scratch}/jump.mjs"], check=True, capture_output=True
        )
        program = Path(scratch, "play.mjs")
        program.write_text(f"const SCRIPTS = {json.dumps(scripts)}, WAITS = {WAITS};{PLAYER}", encoding="utf-8")
        return json.loads(subprocess.check_output(["node", program]))


def check(hangtime: str, core: Core, rom: Path, folder: Path, row: games.Row) -> int | str:
    """The trials in which every move is the model's, or why there were none."""
    y = [variable for variable in read_model(folder)["variables"] if variable["name"] in ("y", "y_camera")]
    image = rom.read_bytes()
    if not core.core.retro_load_game(ctypes.byref(GameInfo(bytes(rom), image, len(image), None))) & 0xFF:
        return "Nestopia can't load it"
    core.core.retro_set_controller_port_device(0, 1)
    for pad in read_movie(folder / "start.fm2"):
        core.run(pad)
    state = ctypes.create_string_buffer(core.core.retro_serialize_size())
    core.core.retro_serialize(state, ctypes.c_size_t(len(state)))
    chance = random.Random(0)
    scripts = [script(chance, int(row["air_frames"] or 40)) for _ in range(TRIALS)]
    flights = []
    for buttons in scripts:
        core.core.retro_unserialize(state, ctypes.c_size_t(len(state)))
        for _ in range(chance.randrange(LONGEST_WAIT)):
            core.run(set())
        flights.append(steps(flown(core, y, row["jump_button"], buttons)))
    core.core.retro_unload_game()
    if not any(flights):
        return "nothing jumps after the start, which has lost sync"
    models = predicted(hangtime, folder, scripts)
    return sum(
        any(steps(heights) == flight for heights in waits) for flight, waits in zip(flights, models, strict=True)
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("hangtime", help="the program to test")
    parser.add_argument("core", type=Path, help="Nestopia's libretro core")
    parser.add_argument("runs", type=Path, nargs="+", help="output folders of run.py")
    args = parser.parse_args()
    core, results = Core(args.core), {}
    for run in args.runs:
        library = games.by_name(run / "library.csv")
        for name, row in games.by_name(run / "parameters.csv").items():
            if row["model_match"] == "1" and row["status"] == "ok":
                results[name] = check(args.hangtime, core, Path(library[name]["rom"]), run / "games" / name, row)
    played = [result for result in results.values() if isinstance(result, int)]
    print("# Exact models in Nestopia\n\nWritten by `models.py`.\n")
    print(
        f"{played.count(TRIALS)} of the {len(played)} models that could be played give every move of {TRIALS} trials.\n"
    )
    games.print_table(["Game", "Trials that agree"], [item for item in results.items() if item[1] != TRIALS])


if __name__ == "__main__":
    main()
