#!/usr/bin/env python3
"""Measure the mechanics of the games with movies, compare run speeds with their sources, and print Markdown."""

import json
import statistics
import subprocess
import sys
import time
from pathlib import Path

sys.path.append(str(Path(__file__).resolve().parents[1]))

import games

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


def measure(hangtime: str, game: games.Game) -> tuple[dict[str, object], float]:
    """Return the game's row, and the seconds that it took."""
    command = [hangtime, "measure", *game.arguments()]
    began = time.perf_counter()
    result = subprocess.run([*command, "--core", "fast", "--json"], capture_output=True, text=True, check=False)
    return json.loads(result.stdout), time.perf_counter() - began


def check_citation(repositories: Path, source: dict[str, str]) -> None:
    clone = repositories / source["repo"].replace("/", "+") / "repo"
    text = subprocess.check_output(["git", "-C", str(clone), "show", f"{source['commit']}:{source['file']}"])
    line = text.decode("latin-1").split("\n")[int(source["line"]) - 1]
    if source["text"] not in " ".join(line.split()):
        sys.exit(f"{source['file']}:{source['line']} of {source['repo']} doesn't say `{source['text']}`")


def main() -> None:
    parser = games.parser(__doc__)
    parser.add_argument("--clones", type=Path, help="check each cited line, in a clone at CLONES/OWNER+NAME/repo")
    args = parser.parse_args()
    results = {game.name: measure(args.hangtime, game) for game in games.load(args.fetched, "corpus-starts", args.only)}
    sources = [source for source in games.read(Path(__file__).with_name("sources.csv")) if source["name"] in results]
    for source in sources if args.clones else []:
        check_citation(args.clones, source)
    rows = {name: row for name, (row, _) in results.items()}

    compared: list[list[object]] = []
    for source in sources:
        link = f"https://github.com/{source['repo']}/blob/{source['commit']}/{source['file']}#L{source['line']}"
        cited = f"[{source['file']}:{source['line']}]({link}) `{source['text']}`: {source['working']}"
        compared.append([source["name"], rows[source["name"]]["run_speed"], float(source["speed"]), cited])
    agreeing = sum(ours == theirs for _, ours, theirs, _ in compared)
    print(f"# Mechanics of homebrew games\n\n`run_speed` equals the source's in {agreeing} of {len(sources)} games.\n")
    games.print_table(["Game", "Measured", "Source", "Where"], compared)

    seconds = [seconds for _, seconds in results.values()]
    print(f"Of {len(seconds)} games, the median took {statistics.median(seconds):.1f} s", end=" ")
    print(f"and the slowest {max(seconds):.1f} s.\n")
    games.print_table(["Game", *COLUMNS], [[name, *(row[column] for column in COLUMNS)] for name, row in rows.items()])


if __name__ == "__main__":
    main()
