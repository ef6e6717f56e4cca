"""Whether `hangtime patch` of a constant gives the arc that the model, edited likewise, predicts."""

import itertools
import json
import subprocess
import tempfile
from pathlib import Path
from typing import Any

import games
from verdict import OFFSETS, constants, read_model

#: What is added to each constant, unless its bytes are coarser. A lower jump meets no ceiling.
STEPS = {"takeoff_speed": -1 / 4, "rise_gravity": 1 / 64, "fall_gravity": 1 / 64}


def edited(model: dict[str, Any], name: str, value: float) -> dict[str, Any]:
    """The model with that constant changed, and any other that has the same bytes."""
    rule, known = json.loads(json.dumps(model["jump"])), constants(model)
    if name == "takeoff_speed":
        return model | {"jump": rule | {name: value}}
    own, other = known[name], known.get("fall_gravity" if name == "rise_gravity" else "rise_gravity")
    has_twin = other is not None and other["value"] == own["value"] and other["offsets"] != own["offsets"]
    for phase in rule["before_move"]["phases"] + rule["after_move"]["phases"]:
        is_rising = phase.get("speed_above", -1) >= 0
        if phase["gravity"] == own["value"] and (not has_twin or is_rising == (name == "rise_gravity")):
            phase["gravity"] = value
    return model | {"jump": rule}


def path_of(heights: list[int]) -> list[int]:
    """Each height in the air once, so that the clock's phase doesn't count."""
    return [height for height, _ in itertools.groupby(heights) if height > 0]


def check_one(hangtime: str, game: games.Game, model: dict[str, Any], name: str, folder: Path) -> str:
    """What went wrong, or nothing."""
    constant = constants(model).get(name)
    if constant is None:
        return "not found"
    value = constant["value"] + STEPS[name] * max(1, abs(constant["pixels_per_unit"] / STEPS[name]))
    rom, fast = folder / "patched.nes", ["--core", "fast"]
    patch = [hangtime, "patch", *game.arguments(), "--set", f"{name}={value}", "--out", str(rom), *fast]
    if subprocess.run(patch, capture_output=True).returncode != 0:
        return "refused"
    measure = [hangtime, "measure", str(rom), "--start", str(game.start), "--standing-only", "--out", str(folder)]
    subprocess.run([*measure, *fast], capture_output=True)
    result = folder / "games/patched"
    if not (result / "arcs.csv").exists():
        return "no jump"
    if "jump" not in model or '"steps"' in json.dumps(model["jump"]):
        measured = constants(read_model(result)).get(name, {}).get("value")
        return "" if measured == value else f"measures {measured} for {value}"
    points = games.read(result / "arcs.csv")
    hold = max(int(point["hold"]) for point in points)
    seen = [int(float(point["height"])) for point in points if int(point["hold"]) == hold and point["height"]]
    (folder / "edited.json").write_text(json.dumps(edited(model, name, value)), encoding="utf-8")
    predicted = games.simulate(hangtime, folder / "edited.json", hold)
    return "" if path_of(seen) == path_of(predicted) else "another arc"


def check(hangtime: str, game: games.Game, folder: Path) -> dict[str, str]:
    """For each constant whose place the label gives, what went wrong, or nothing. `folder` has the game's results."""
    faults = {}
    for name in (name for name, column in OFFSETS.items() if game.label[column]):
        with tempfile.TemporaryDirectory() as scratch:
            faults[name] = check_one(hangtime, game, read_model(folder), name, Path(scratch))
    return faults
