"""Inputs of any size, from seeded random numbers and the demo games."""

import csv
import hashlib
import json
import os
import random
import shutil
from pathlib import Path

import games
from costs import Bench, cost

FITTED = ("_reset", "_multiplier", "_gravity")
#: These have their patterns in ROM, at its end.
QUICK_DEMOS = ("Mega Man 2", "Toto Temple")
#: 128 KiB each of program and patterns, on mapper 251. No core has that, so a ROM is read and hashed, but not run.
UNPLAYABLE_HEADER = b"NES\x1a\x08\x10\xb0\xf0" + bytes(8)


def demos(bench: Bench) -> Path:
    """The folders of the demo games."""
    if not (bench.work / "demo").exists():
        cost(bench.hangtime, "run", "--out", bench.work / "demo")
    return bench.work / "demo/games"


def study(bench: Bench, count: int, has_folders: bool) -> Path:
    """A folder with a table of demo games. Each has a new name and hash, and constants that are moved by about 15%."""
    folder = bench.work / f"{count}-{'games' if has_folders else 'rows'}"
    if folder.exists():
        return folder
    folder.mkdir()
    generator, sources, rows = random.Random(count), sorted(demos(bench).iterdir()), []
    for number in range(count):
        source = generator.choice(sources)
        record = json.loads((source / "result.json").read_text(encoding="utf-8"))
        row = record["row"]
        row.update(name=f"Quest {number}", rom_sha256=generator.randbytes(32).hex())
        row.update(year=generator.randint(1983, 1995), developer=f"Studio {generator.randrange(40)}")
        row.update(series=f"Saga {generator.randrange(count // 5)}")
        for column, value in row.items():
            if column.endswith(FITTED) and value is not None:
                row[column] = value * generator.gauss(1, 0.15)
        rows.append(row)
        if has_folders:
            copy = folder / "games" / row["name"]
            shutil.copytree(source, copy, copy_function=os.link, ignore=shutil.ignore_patterns("result.json"))
            (copy / "result.json").write_text(json.dumps(record), encoding="utf-8")
    with (folder / "parameters.csv").open("w", newline="", encoding="utf-8") as file:
        writer = csv.DictWriter(file, rows[0])
        writer.writeheader()
        writer.writerows(rows)
    return folder


def shelf(bench: Bench, count: int) -> list[games.Game]:
    """Demo games that are quick to measure, with starts. Each ROM differs in its last tile."""
    (bench.work / "shelf").mkdir(exist_ok=True)
    sources, chosen = [demos(bench) / f"{name} (re-creation)" for name in QUICK_DEMOS], []
    for number in range(count):
        source, rom = sources[number % len(sources)], bench.work / f"shelf/{number}.nes"
        rom.write_bytes((source / "cartridge.nes").read_bytes()[:-4] + number.to_bytes(4))
        start = bench.work / f"shelf/{number}.fm2"
        # The movie's checksum is of the other ROM.
        movie = (source / "start.fm2").read_text(encoding="utf-8").splitlines(keepends=True)
        start.write_text("".join(line for line in movie if not line.startswith("romChecksum")), encoding="utf-8")
        chosen.append(games.Game(f"Quest {number}", rom, start, {}))
    return chosen


def trace(bench: Bench, trials: int) -> Path:
    """Jumps that fall faster once the button is up, with holds of 1 to 30 frames."""
    lines = ["trial,frame,button,y"]
    for trial in range(trials):
        hold, height, speed = trial * 7 % 30 + 1, 0.0, 0.0
        for frame in range(-3, 70):
            is_down = 0 <= frame < hold
            speed = 5.0 if frame == 0 else speed - (0.1875 if is_down and speed > 0 else 0.4375)
            height = max(height + speed, 0.0)
            lines.append(f"{trial},{frame + 3},{int(is_down)},{int(height)}")
    path = bench.work / f"trace-{trials}.csv"
    path.write_text("\n".join(lines), encoding="utf-8")
    return path


def collection(bench: Bench, count: int) -> Path:
    """A folder with ROMs of noise in `roms`, the same in a solid `all.7z`, and a shuffled `list.csv` of those."""
    folder, generator = bench.work / f"{count}-roms", random.Random(count)
    names = [f"{number:04}.nes" for number in range(count)]
    (folder / "roms").mkdir(parents=True)
    # Four random bits a byte pack to about half, as games do.
    low_bits = bytes(byte & 15 for byte in range(256))
    for name in names:
        (folder / "roms" / name).write_bytes(UNPLAYABLE_HEADER + generator.randbytes(256 * 1024).translate(low_bits))
    cost("7z", "a", "-ms=on", "-mx=1", "-md=16m", "../all.7z", ".", folder=folder / "roms")
    generator.shuffle(names)
    (folder / "list.csv").write_text("rom\n" + "".join(f"all.7z#{name}\n" for name in names), encoding="utf-8")
    return folder


def list_to_fetch(bench: Bench, count: int) -> Path:
    """It names some of our own cartridges in a repository on this disk, so no network is timed."""
    folder = bench.work / f"{count}-to-fetch"
    shutil.copytree(games.HABITS / "roms", folder / "source")
    for words in (["init"], ["add", "."], ["commit", "-m", "Cartridges"]):
        cost("git", "-c", "user.name=Bench", "-c", "user.email=bench@example.org", *words, folder=folder / "source")
    commit = cost("git", "rev-parse", "HEAD", folder=folder / "source").output.strip()
    lines = ["name,repo,commit,path,sha256"]
    for rom in sorted((folder / "source").glob("*.nes"))[:count]:
        lines.append(f"{rom.stem},source,{commit},{rom.name},{hashlib.sha256(rom.read_bytes()).hexdigest()}")
    (folder / "list.csv").write_text("\n".join(lines), encoding="utf-8")
    return folder / "list.csv"
