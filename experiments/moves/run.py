#!/usr/bin/env python3
"""Score the moves in the output folders of homebrew/run.py, and print the result as Markdown."""

import json
import subprocess
import sys
import tempfile
from pathlib import Path

sys.path.append(str(Path(__file__).resolve().parents[1]))

import games

HOMEBREW = ("corpus", "wider", "further")
#: In the cartridge's source, though moves.csv gives no number for it.
UNLISTED = {("robot", "slide to a halt")}


def moves_of(folder: Path, name: str) -> list[games.Row]:
    path = folder / "games" / name / "moves.csv"
    return games.read(path) if path.exists() else []


def is_near(quantity: str, found: float, truth: float) -> bool:
    if quantity in ("rise", "max_height"):
        return abs(found - truth) <= 2
    return abs(found - truth) <= (1 if quantity == "frames" else 0.02 * truth)


def habits(folder: Path) -> None:
    truths, wrong = games.read(games.HABITS / "moves.csv"), []
    for truth in truths:
        lines = moves_of(folder, truth["name"])
        found = [line["value"] for line in lines if all(line[key] == truth[key] for key in ("move", "quantity"))]
        if not (found and is_near(truth["quantity"], float(found[0]), float(truth["value"]))):
            wrong.append(f"{truth['name']}, {truth['move']}, `{truth['quantity']}`: {found[0] if found else 'none'}")
    real = {(truth["name"], truth["move"]) for truth in truths} | UNLISTED
    seen = {(name, line["move"]) for name in games.labels("habits-starts") for line in moves_of(folder, name)}
    print("## Our cartridges, from their starts\n")
    rows: list[list[object]] = [
        ["Right quantities", f"{len(truths) - len(wrong)} of {len(truths)}", "; ".join(wrong)],
        ["Invented moves", len(seen - real), "; ".join(", ".join(pair) for pair in sorted(seen - real))],
    ]
    games.print_table(["", "Count", "Faults"], rows)


def homebrew(out: Path) -> None:
    print("## Homebrew games, from bare ROMs\n")
    rows = []
    for set_name in HOMEBREW:
        labels = games.labels(set_name)
        for name, row in games.by_name(out / set_name / "parameters.csv").items():
            found = row["moves"].split(";") if row["moves"] else []
            missed = [move for move in labels[name]["moves"].split(";") if move and move not in found]
            if found or missed:
                rows.append([name, ", ".join(found), labels[name]["moves"], ", ".join(missed)])
    games.print_table(["Game", "Found", "Labelled", "Missed"], rows)


def replays(out: Path) -> None:
    strays = {}
    for set_name in (*HOMEBREW, "habits-starts"):
        for path in sorted((out / set_name / "games").glob("*/model.json")):
            mechanics = json.loads(path.read_text(encoding="utf-8")).get("mechanics", {})
            if mechanics.get("walk"):
                match = mechanics.get("motion_match", {})
                strays[path.parent.name] = [match.get(jump) for jump in ("running_jump", "reversed_jump")]
    missed = [name for name, jumps in strays.items() if any(stray is None or stray > 2 for stray in jumps)]
    print("## Motion in two dimensions\n")
    row = [f"{len(strays) - len(missed)} of {len(strays)}", ", ".join(missed)]
    games.print_table(["Models whose x stays within 2 px over both jumps", "Those that don't, or are untested"], [row])


def cost(hangtime: str, baseline: str, fetched: Path) -> None:
    ratios = []
    for game in games.load(fetched, "habits-starts") + games.load(fetched, "corpus-starts"):
        seconds = []
        for program in (hangtime, baseline):
            before = games.cpu_seconds()
            subprocess.run([program, "measure", *game.arguments()], capture_output=True)
            seconds.append(games.cpu_seconds() - before)
        ratios.append((seconds[0] / seconds[1], game.name))
    ratios.sort()
    print("## CPU time over a build with no moves\n")
    over = sum(ratio > 1.5 for ratio, _ in ratios)
    row = [len(ratios), f"{ratios[len(ratios) // 2][0]:.2f}", over, f"{ratios[-1][0]:.2f} ({ratios[-1][1]})"]
    games.print_table(["Games, from starts", "Median", "Over 1.5", "Highest"], [row])


def characters(hangtime: str, fetched: Path) -> None:
    with tempfile.TemporaryDirectory() as folder:
        chosen = games.load(fetched, "habits")
        rows = games.run(hangtime, chosen, Path(folder) / "out", "--all-characters", "--standing-only")
    truth = games.labels("habits-starts")
    right = [name for name in truth if name in rows and rows[name]["max_height"] == truth[name]["max_height"]]
    print("## `--all-characters` on our bare cartridges\n")
    row = [f"{len(right)} of {len(truth)}", len(rows.keys() - truth.keys())]
    games.print_table(["Characters with the right height", "Invented characters"], [row])


def main() -> None:
    parser = games.parser(__doc__)
    parser.add_argument("out", type=Path, help="the folder that homebrew/run.py wrote")
    parser.add_argument("--baseline", metavar="HANGTIME", help="a build with no moves, to compare CPU time with")
    args = parser.parse_args()
    print("# Result\n\nWritten by `run.py`. hangtime was developed on all of these games.\n")
    habits(args.out / "habits-starts")
    homebrew(args.out)
    replays(args.out)
    characters(args.hangtime, args.fetched)
    if args.baseline:
        cost(args.hangtime, args.baseline, args.fetched)


if __name__ == "__main__":
    main()
