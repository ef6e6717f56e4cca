#!/usr/bin/env python3
"""Measure the mechanics of a library, compare run speeds with the games' sources, and print Markdown.

usage: run.py HANGTIME LIBRARY.csv [REPOSITORIES]

With REPOSITORIES, a folder that has a clone at OWNER+NAME/repo for each source, every cited line is checked too.
"""

import csv
import json
import statistics
import subprocess
import sys
import time
from collections.abc import Sequence
from pathlib import Path

COLUMNS = (
    "run_speed",
    "run_acceleration",
    "running_max_height",
    "air_control",
    "air_jumps",
    "coyote_frames",
    "buffer_frames",
    "ceiling_rule",
)


def read(path: Path) -> list[dict[str, str]]:
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


def measure(hangtime: str, folder: Path, game: dict[str, str]) -> tuple[dict[str, object], float]:
    """Return the game's row, and the seconds that it took."""
    command = [hangtime, "measure", str(folder / game["rom"]), "--start", str(folder / game["start"])]
    began = time.perf_counter()
    result = subprocess.run([*command, "--core", "fast", "--json"], capture_output=True, text=True, check=False)
    return json.loads(result.stdout), time.perf_counter() - began


def check_citation(repositories: Path, source: dict[str, str]) -> None:
    clone = repositories / source["repo"].replace("/", "+") / "repo"
    text = subprocess.check_output(["git", "-C", str(clone), "show", f"{source['commit']}:{source['file']}"])
    line = text.decode("latin-1").split("\n")[int(source["line"]) - 1]
    if source["text"] not in " ".join(line.split()):
        sys.exit(f"{source['file']}:{source['line']} of {source['repo']} doesn't say `{source['text']}`")


def print_table(header: list[str], rows: list[list[object]]) -> None:
    lines: list[Sequence[object]] = [header, ["---"] * len(header), *rows]
    for cells in lines:
        print("| " + " | ".join("" if cell is None else str(cell) for cell in cells) + " |")


def main() -> None:
    if len(sys.argv) not in (3, 4):
        sys.exit(__doc__)
    hangtime, library = sys.argv[1], Path(sys.argv[2])
    sources = read(Path(__file__).with_name("sources.csv"))
    if len(sys.argv) == 4:
        for source in sources:
            check_citation(Path(sys.argv[3]), source)
    results = {game["name"]: measure(hangtime, library.parent, game) for game in read(library)}
    rows = {name: row for name, (row, _) in results.items()}

    compared: list[list[object]] = []
    for source in sources:
        link = f"https://github.com/{source['repo']}/blob/{source['commit']}/{source['file']}#L{source['line']}"
        cited = f"[{source['file']}:{source['line']}]({link}) `{source['text']}`: {source['working']}"
        compared.append([source["name"], rows[source["name"]]["run_speed"], float(source["speed"]), cited])
    agreeing = sum(ours == theirs for _, ours, theirs, _ in compared)
    print(f"# Mechanics of homebrew games\n\n`run_speed` equals the source's in {agreeing} of {len(sources)} games.\n")
    print_table(["Game", "Measured", "Source", "Where"], compared)

    seconds = [seconds for _, seconds in results.values()]
    print(f"\nOf {len(seconds)} games, the median took {statistics.median(seconds):.1f} s", end=" ")
    print(f"and the slowest {max(seconds):.1f} s.\n")
    print_table(["Game", *COLUMNS], [[name, *(row[column] for column in COLUMNS)] for name, row in rows.items()])


if __name__ == "__main__":
    main()
