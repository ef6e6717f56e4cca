#!/usr/bin/env python3
"""Measure the homebrew games, and print how the results compare with their labels, as Markdown.

usage: run.py HANGTIME CORPUS OUT ROMS...

CORPUS holds games.csv and movies/. Each game is NAME.nes in one of the ROMS folders. The results are left in OUT.
"""

import csv
import statistics
import subprocess
import sys
from pathlib import Path

Row = dict[str, str]
HERE = Path(__file__).parent
TOLERANCE = 2
PAPERS_ERROR = 4.6


def read(path: Path) -> dict[str, Row]:
    with path.open(encoding="utf-8-sig", newline="") as file:
        return {row["name"]: row for row in csv.DictReader(file)}


def find_rom(name: str, folders: list[Path]) -> Path:
    for folder in folders:
        for path in (folder / f"{name}.nes", folder / f"{name}.rom"):
            if path.exists():
                return path.resolve()
    sys.exit(f"no {name}.nes in the ROM folders")


def measure(hangtime: str, out: Path, roms: dict[str, Path], starts: dict[str, Path] | None) -> dict[str, Row]:
    """Run every game that has a start, or with no starts every game. The button is never given."""
    out.mkdir(parents=True, exist_ok=True)
    with (out / "library.csv").open("w", encoding="utf-8", newline="") as file:
        lines = [[name, roms[name], starts[name].resolve() if starts else ""] for name in starts or roms]
        csv.writer(file).writerows([["name", "rom", "start"], *lines])
    (out / "parameters.csv").unlink(missing_ok=True)
    command = [hangtime, "run", str(out / "library.csv"), "--out", str(out), "--core", "fast", "--standing-only"]
    done = subprocess.run(command, capture_output=True, text=True)
    if not (out / "parameters.csv").exists():
        sys.exit(done.stderr)
    return read(out / "parameters.csv")


def is_right(row: Row, label: Row) -> bool:
    if label["expect"] != "jump":
        return row["status"] == "no_jump" and bool(row["motion"]) == (label["expect"] == "unusual")
    return (
        row["status"] == "ok"
        and abs(int(row["max_height"]) - int(label["max_height"])) <= TOLERANCE
        and row["has_control"] == label["has_control"]
        and row["jump_button"] in label["jump_button"].split()
    )


def in_words(row: Row, outcome: str) -> str:
    if outcome not in ("ok", "jump"):
        return " ".join(filter(None, [outcome, row.get("motion")]))
    return f"{row['jump_button']}, {row['max_height']} px, {'held' if row['has_control'] == 'true' else 'fixed'}"


def cell(row: Row | None, label: Row) -> str:
    if row is None:
        return ""
    text = in_words(row, row["status"]) + (f" (`{row['warnings']}`)" if row["warnings"] else "")
    return text if is_right(row, label) else f"**{text}**"


def table(header: list[str], lines: list[list[str]]) -> None:
    for line in [header, ["---"] * len(header), *lines]:
        print("|", " | ".join(line), "|")
    print()


def score(title: str, rows: dict[str, Row], labels: dict[str, Row]) -> list[str]:
    right = [name for name in rows if is_right(rows[name], labels[name])]
    line = [title]
    for expect in ("jump", "no_jump", "unusual"):
        kind = [name for name in rows if labels[name]["expect"] == expect]
        line.append(f"{len(set(kind) & set(right))} of {len(kind)}")
    silent = [name for name, row in rows.items() if name not in right and row["status"] != "failed"]
    line.append(", ".join(name for name in silent if not rows[name]["warnings"]) or "none")
    jumps = [name for name in right if rows[name]["status"] == "ok"]
    return [*line, f"{sum(not rows[name]['warnings'] for name in jumps)} of {len(jumps)}"]


def take_off_speeds(rows: dict[str, Row], labels: dict[str, Row]) -> None:
    lines, errors = [], []
    for name, row in rows.items():
        if labels[name]["takeoff_speed"]:
            source, fitted = (
                float(labels[name]["takeoff_speed"]),
                float(row["up_control_reset"] or row["up_fixed_reset"]),
            )
            errors.append(100 * abs(fitted - source) / source)
            lines.append([name, f"{source:g}", f"{fitted:.2f}", f"{errors[-1]:.1f}%"])
    print(f"The median error is {statistics.median(errors):.1f}%, against the paper's {PAPERS_ERROR}%.\n")
    table(["Game", "In its source", "Fitted by SVR", "Error"], lines)


def main(hangtime: str, corpus: Path, out: Path, folders: list[Path]) -> None:
    published, further, corrections = (
        read(path) for path in (corpus / "games.csv", HERE / "further.csv", HERE / "corrections.csv")
    )
    labels = {name: label | corrections.get(name, {}) for name, label in (published | further).items()}
    roms = {name: find_rom(name, folders) for name in labels}
    movies = {name: path for name in published if (path := corpus / "movies" / f"{name}.fm2").exists()}
    from_movies = measure(hangtime, out / "movies", roms, movies)
    alone = measure(hangtime, out / "unattended", roms, None)
    found = {name: out / "unattended/games" / name / "start.fm2" for name in alone if alone[name]["status"] != "failed"}
    again = measure(hangtime, out / "again", roms, found)
    first = read(HERE / "first-try.csv")

    print("# Result\n\nWritten by `run.py`. **Bold** differs from the label.\n\n## Scores\n")
    corpus_alone = {name: alone[name] for name in published}
    table(
        ["", "`jump`", "`no_jump`", "`unusual`", "Wrong with no warning", "Right jumps with no warning"],
        [
            score("Corpus, from movies", from_movies, labels),
            score("Corpus, unattended", corpus_alone, labels),
            score("Corpus, unattended, without the two corrections", corpus_alone, published),
            score("Further games, first try", first, labels),
            score("Further games, now", {name: alone[name] for name in further}, labels),
        ],
    )
    differing = [name for name in again if again[name] != alone[name]]
    print(f"Given back with `--start`, {len(again) - len(differing)} of {len(again)} found starts give the same row.")
    print(f"Not the same: {', '.join(differing)}.\n" if differing else "")
    for title, names, column, other in (
        ("The corpus", published, "From its movie", from_movies),
        ("Further games", further, "First try", first),
    ):
        print(f"## {title}\n")
        lines = [
            [name, in_words(label, label["expect"]), cell(other.get(name), label), cell(alone[name], label)]
            for name, label in labels.items()
            if name in names
        ]
        table(["Game", "Label", column, "Unattended"], lines)
    print("## Take-off speed, from movies\n")
    take_off_speeds(from_movies, labels)


if __name__ == "__main__":
    if len(sys.argv) < 5:
        sys.exit(__doc__)
    main(sys.argv[1], Path(sys.argv[2]), Path(sys.argv[3]), [Path(folder) for folder in sys.argv[4:]])
