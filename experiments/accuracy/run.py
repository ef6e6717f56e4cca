#!/usr/bin/env python3
"""Set the SVR's constants, the exact model's and the source's side by side, as Markdown."""

import statistics
import sys
import tempfile
from pathlib import Path

sys.path.append(str(Path(__file__).resolve().parents[1]))

import games
from games import Row

CONSTANTS = ["takeoff_speed", "rise_gravity", "fall_gravity"]


def svr(row: Row, constant: str) -> str:
    rise = "up_control" if row["has_control"] == "true" else "up_fixed"
    cell = row[{"takeoff_speed": f"{rise}_reset", "rise_gravity": f"{rise}_gravity"}.get(constant, "down_gravity")]
    per_tick = float(row["ticks_per_frame"] or 1) ** (-1 if constant == "takeoff_speed" else -2)
    return cell and f"{float(cell) * per_tick:.4g}"


def simulation_error(hangtime: str, model: Path, arcs: list[Row]) -> str:
    """The largest difference from the reference arcs, which list airborne frames only."""
    if not model.exists() or not arcs:
        return ""
    worst = 0
    for arc in arcs:
        ours = games.simulate(hangtime, model, int(arc["hold"]))
        ours = ours[next(frame for frame, height in enumerate(ours) if height > 0) :]
        theirs = [int(height) for height in arc["heights"].split()]
        for frame in range(max(len(ours), len(theirs))):
            worst = max(worst, abs(sum(ours[frame : frame + 1]) - sum(theirs[frame : frame + 1])))
    return str(worst)


def main(hangtime: str, fetched: Path, only: list[str], out: Path) -> None:
    chosen = [game for game in games.load(fetched, "corpus-starts", only) if game.label["expect"] == "jump"]
    rows = games.run(hangtime, chosen, out, "--standing-only")
    arcs = games.read(games.CORPUS / "arcs.csv")
    errors: dict[str, list[float]] = {constant: [] for constant in CONSTANTS}
    labels = [game.label for game in chosen]
    listed = exact = perfect = 0

    print("Each constant is given as source / exact model / SVR.\n")
    print("| Game | Take-off | Rising gravity | Falling gravity | Kind | `model_match` | `simulate`, px off |")
    print("|---|---|---|---|---|--:|--:|")
    for game in labels:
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
    print(f"- `model_match` is 1 in {perfect} of {len(labels)} games.")
    alone = [
        f"{game['name']} ({rows[game['name']]['core']})" for game in labels if rows[game["name"]]["core"] != "both"
    ]
    print(f"- Both emulators gave the same arcs in every game but {', '.join(alone) or 'none'}.")
    for constant, values in errors.items():
        if not values:
            continue
        median, worst = statistics.median(values), max(values)
        print(f"- The SVR's `{constant}` errs by {median:.1%} (median) and {worst:.0%} (worst) in {len(values)} games.")


if __name__ == "__main__":
    args = games.parser(__doc__).parse_args()
    with tempfile.TemporaryDirectory() as folder:
        main(args.hangtime, args.fetched, args.only, Path(folder, "out"))
