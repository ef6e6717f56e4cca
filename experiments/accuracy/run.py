#!/usr/bin/env python3
"""Set the SVR's constants, the exact model's and the source's side by side, as Markdown.

usage: run.py HANGTIME CORPUS_FOLDER LIBRARY.csv
"""

import csv
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

Row = dict[str, str]
CONSTANTS = ["takeoff_speed", "rise_gravity", "fall_gravity"]


def read(path: Path) -> list[Row]:
    with path.open(encoding="utf-8") as file:
        return list(csv.DictReader(file))


def svr(row: Row, constant: str) -> str:
    rise = "up_control" if row["has_control"] == "true" else "up_fixed"
    return row[{"takeoff_speed": f"{rise}_reset", "rise_gravity": f"{rise}_gravity"}.get(constant, "down_gravity")]


def simulation_error(hangtime: str, model: Path, arcs: list[Row]) -> str:
    """The largest difference from the reference arcs, which list airborne frames only."""
    if not model.exists() or not arcs:
        return ""
    worst = 0
    for arc in arcs:
        command = [hangtime, "simulate", str(model), "--hold", arc["hold"]]
        lines = subprocess.run(command, check=True, capture_output=True, text=True).stdout.splitlines()
        ours = [int(line.split(",")[1]) for line in lines[1:]]
        ours = ours[next(frame for frame, height in enumerate(ours) if height > 0) :]
        theirs = [int(height) for height in arc["heights"].split()]
        for frame in range(max(len(ours), len(theirs))):
            worst = max(worst, abs(sum(ours[frame : frame + 1]) - sum(theirs[frame : frame + 1])))
    return str(worst)


def main(hangtime: str, corpus: Path, library: str, out: Path) -> None:
    command = [hangtime, "run", library, "--standing-only", "--out", str(out)]
    subprocess.run(command, check=False, capture_output=True)
    rows = {row["name"]: row for row in read(out / "parameters.csv")}
    arcs = read(corpus / "arcs.csv")
    errors: dict[str, list[float]] = {constant: [] for constant in CONSTANTS}
    games = [game for game in read(corpus / "games.csv") if game["expect"] == "jump"]
    listed = exact = perfect = 0

    print("Each constant is given as source / exact model / SVR.\n")
    print("| Game | Take-off | Rising gravity | Falling gravity | Kind | `model_match` | `simulate`, px off |")
    print("|---|---|---|---|---|--:|--:|")
    for game in games:
        row = rows[game["name"]]
        known = [constant for constant in CONSTANTS if game[constant]]
        for constant in known:
            if svr(row, constant):
                errors[constant].append(abs(float(svr(row, constant)) / float(game[constant]) - 1))
        listed += bool(known)
        exact += bool(known) and all(row[c] and float(row[c]) == float(game[c]) for c in known)
        perfect += row["model_match"] == "1"
        cells = [" / ".join(value or "–" for value in (game[c], row[c], svr(row, c))) for c in CONSTANTS]
        own_arcs = [arc for arc in arcs if arc["name"] == game["name"]]
        off = simulation_error(hangtime, out / "games" / game["name"] / "model.json", own_arcs)
        print("|", " | ".join([game["name"], *cells, row["model_kind"], row["model_match"], off]), "|")

    print(f"\n- The exact model equals every listed constant in {exact} of {listed} games.")
    print(f"- `model_match` is 1 in {perfect} of {len(games)} games.")
    alone = [f"{game['name']} ({rows[game['name']]['core']})" for game in games if rows[game["name"]]["core"] != "both"]
    print(f"- Both emulators gave the same arcs in every game but {', '.join(alone) or 'none'}.")
    for constant, values in errors.items():
        median, worst = statistics.median(values), max(values)
        print(f"- The SVR's `{constant}` errs by {median:.1%} (median) and {worst:.0%} (worst) in {len(values)} games.")


if __name__ == "__main__":
    if len(sys.argv) != 4:
        sys.exit(__doc__)
    with tempfile.TemporaryDirectory() as folder:
        main(sys.argv[1], Path(sys.argv[2]), sys.argv[3], Path(folder))
