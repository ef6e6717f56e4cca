#!/usr/bin/env python3
"""Time `hangtime analyze` on large tables, and print the result as Markdown. For Linux.

usage: run.py HANGTIME FOLDER [GAMES...]

The tables and their reports are left in FOLDER.
"""

import csv
import json
import os
import random
import shutil
import subprocess
import sys
import time
from pathlib import Path

FITTED = ("_reset", "_multiplier", "_gravity")


def make_table(demo: Path, folder: Path, games: int) -> None:
    """Copy demo games, each with its whole folder, a new name and constants moved by about 15%."""
    generator = random.Random(games)
    sources = sorted((demo / "games").iterdir())
    rows = []
    for number in range(games):
        copy = folder / "games" / str(number)
        shutil.copytree(generator.choice(sources), copy, dirs_exist_ok=True)
        record = json.loads((copy / "result.json").read_text(encoding="utf-8"))
        row = record["row"]
        row.update(name=f"Made-up Quest {number}", year=generator.randint(1983, 1995))
        row.update(developer=f"Studio {generator.randrange(40)}", series=f"Saga {generator.randrange(games // 5)}")
        for column, value in row.items():
            if column.endswith(FITTED) and value is not None:
                row[column] = value * generator.gauss(1, 0.15)
        if row["has_control"]:
            row["max_hold"] += generator.randrange(12)
        (copy / "result.json").write_text(json.dumps(record), encoding="utf-8")
        rows.append(row)
    with (folder / "parameters.csv").open("w", newline="", encoding="utf-8") as file:
        writer = csv.DictWriter(file, rows[0])
        writer.writeheader()
        writer.writerows(rows)


def measure(hangtime: str, folder: Path) -> str:
    started = time.monotonic()
    process = subprocess.Popen([hangtime, "analyze", folder, "--out", folder], stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    seconds = time.monotonic() - started
    if status != 0:
        sys.exit("hangtime analyze failed")
    report = (folder / "report.html").stat().st_size
    processor = usage.ru_utime + usage.ru_stime
    return f"{seconds:.1f} s | {processor:.1f} s | {usage.ru_maxrss * 1024 / 1e6:.0f} MB | {report / 1e6:.0f} MB"


def main(hangtime: str, folder: Path, sizes: list[int]) -> None:
    subprocess.run([hangtime, "run", "--out", folder / "demo"], check=True, stdout=subprocess.DEVNULL)
    print("| Games | Time | Processor time | Peak memory | report.html |\n|---|---|---|---|---|")
    for games in sizes:
        make_table(folder / "demo", folder / str(games), games)
        print(f"| {games} | {measure(hangtime, folder / str(games))} |", flush=True)


if __name__ == "__main__":
    if len(sys.argv) < 3:
        sys.exit(__doc__)
    main(sys.argv[1], Path(sys.argv[2]), [int(size) for size in sys.argv[3:]] or [500, 2000])
