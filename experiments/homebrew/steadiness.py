#!/usr/bin/env python3
"""Measure each labelled jump with other seeds and from later starts, and print what changes, as Markdown."""

import re
import sys
import tempfile
from dataclasses import replace
from pathlib import Path

sys.path.append(str(Path(__file__).resolve().parents[1]))

import games
from games import Game, Row
from verdict import VERTICAL

SEEDS = (0, 1, 2)
DELAYS = (0, 1, 2, 7)
COLUMNS = ("status", "jump_button", "min_height", "max_height", *VERTICAL)
FLAGS = ("--core", "fast", "--standing-only")


def delayed(game: Game, start: Path, frames: int, folder: Path) -> Game:
    text = start.read_text(encoding="utf-8").rstrip()
    if start.suffix == ".fm2":
        pads = text.splitlines()[-1].split("|", 2)[2]
        text += f"\n|0|{re.sub('[^|]', '.', pads)}" * frames
    else:
        text += f"\nwait {frames}"
    name = f"{game.name}+{frames}"
    path = folder / f"{name}{start.suffix}"
    path.write_text(text + "\n", encoding="utf-8")
    return replace(game, name=name, start=path)


def report(title: str, results: dict[str, list[Row]]) -> None:
    """A game that never shows its jump counts as unsteady."""
    lines = []
    for name, rows in results.items():
        cells = {column: [row[column] or "–" for row in rows] for column in COLUMNS}
        changing = [f"`{column}` {' / '.join(values)}" for column, values in cells.items() if len(set(values)) > 1]
        if changing or rows[0]["status"] != "ok":
            lines.append([name, "; ".join(changing) or f"always `{rows[0]['status']}`"])
    print(f"## {title}\n\n{len(results) - len(lines)} of {len(results)} have the same button, heights and constants.\n")
    if lines:
        games.print_table(["Game", "What changes"], lines)


def main(hangtime: str, fetched: Path, only: list[str], folder: Path) -> None:
    def jumps(*sets: str) -> list[Game]:
        return [game for name in sets for game in games.load(fetched, name, only) if game.label["expect"] == "jump"]

    bare = jumps("corpus", "wider", "further", "habits")
    seeded = [games.run(hangtime, bare, folder / str(seed), "--seed", str(seed), *FLAGS) for seed in SEEDS]
    later = {}
    for game in jumps("corpus", "wider", "further", "habits-starts"):
        start = games.start_of(game.name) or folder / str(SEEDS[0]) / "games" / game.name / "start.fm2"
        if start.exists():
            later[game.name] = [delayed(game, start, frames, folder) for frames in DELAYS]
    rows = games.run(hangtime, (game for each in later.values() for game in each), folder / "later", *FLAGS)

    print("# Steadiness\n\nWritten by `steadiness.py`.\n")
    report(f"Seeds {' / '.join(map(str, SEEDS))}", {game.name: [run[game.name] for run in seeded] for game in bare})
    title = f"Starts {' / '.join(map(str, DELAYS))} frames later"
    report(title, {name: [rows[game.name] for game in each] for name, each in later.items()})


if __name__ == "__main__":
    args = games.parser(__doc__).parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        main(args.hangtime, args.fetched, args.only, Path(scratch))
