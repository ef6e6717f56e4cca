#!/usr/bin/env python3
"""Measure the labelled games of other consoles from their bare ROMs, and print the result as Markdown."""

import argparse
import sys
from pathlib import Path

sys.path.append(str(Path(__file__).resolve().parents[1]))

import games
from games import Row

HERE = Path(__file__).resolve().parent
SETS = {"consoles": games.by_name(HERE / "games.csv"), "more-consoles": games.by_name(HERE / "more.csv")}
CONSTANTS = ("takeoff_speed", "rise_gravity", "fall_gravity")
#: Labels have four significant digits.
EQUAL = 1e-3
#: Pose and sub-pixel phase move a height by this much.
TOLERANCE = 2


def is_a_jump(label: Row) -> bool:
    return label.get("expect", "jump") == "jump"


def wrong_answers(row: Row, label: Row) -> list[str]:
    if row["status"] != ("ok" if is_a_jump(label) else "no_jump"):
        return [f"`{row['status']}`"]
    if not is_a_jump(label):
        return []
    if not row["max_height"]:
        return ["the height is withheld"]
    words = ("jump_button", "has_control")
    wrong = [column for column in words if label[column] and row[column].lower() not in label[column].split()]
    if label["max_height"] and abs(float(row["max_height"]) - float(label["max_height"])) > TOLERANCE:
        wrong.append("max_height")
    return [f"`{column}` {row[column]} for {label[column]}" for column in wrong]


def wrong_constants(row: Row, label: Row) -> list[str]:
    def is_equal(column: str) -> bool:
        steps = [float(label["rise_gravity"] or 0)] if column == "takeoff_speed" else []
        gap = abs(float(row[column]) - float(label[column]))
        return any(abs(gap - allowed) <= EQUAL for allowed in (0, *steps))

    wrong = [column for column in CONSTANTS if row[column] and label[column] and not is_equal(column)]
    return [f"`{column}` {row[column]} for {label[column]}" for column in wrong]


def report(title: str, labels: dict[str, Row], rows: dict[str, Row]) -> None:
    jumps = [name for name, label in labels.items() if is_a_jump(label)]
    right = [name for name in labels if not wrong_answers(rows[name], labels[name])]
    exact = [name for name in jumps if rows[name]["model_match"] == "1"]
    print(f"## `{title}`\n")
    scores = [f"{len(right)} of {len(labels)}", f"{len(exact)} of {len(jumps)}"]
    games.print_table(["Right answers", "Exact models"], [scores])
    table = []
    for name, label in labels.items():
        cells = [rows[name][column] for column in ("console", "max_height", "model_kind", "model_match", "warnings")]
        table.append([name, *cells, ", ".join(wrong_answers(rows[name], label) + wrong_constants(rows[name], label))])
    games.print_table(["Game", "Console", "Height", "Model", "Its match", "Warnings", "Against its label"], table)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("hangtime", help="the program to test")
    parser.add_argument("fetched", type=Path, help="the folder that `hangtime fetch homebrew` wrote")
    parser.add_argument("out", type=Path, help="gets an output folder for each set; one that exists is scored as it is")
    args = parser.parse_args()
    library = games.by_name(args.fetched / "library.csv")
    print("# Result\n\nWritten by `run.py`. hangtime was developed on all of these games.\n")
    for title, labels in SETS.items():
        if not (args.out / title).exists():
            chosen = [
                games.Game(name, args.fetched.resolve() / library[name]["rom"], None, labels[name]) for name in labels
            ]
            games.run(args.hangtime, chosen, args.out / title)
        report(title, labels, games.by_name(args.out / title / "parameters.csv"))


if __name__ == "__main__":
    main()
