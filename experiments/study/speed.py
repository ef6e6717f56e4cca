#!/usr/bin/env python3
"""Time `analyze` on made-up tables against an earlier build, and print the result as Markdown.

usage: speed.py HANGTIME EARLIER_HANGTIME
"""

import csv
import random
import subprocess
import sys
import tempfile
from pathlib import Path

sys.path.append(str(Path(__file__).resolve().parents[1]))

import games

DEMOS = Path(__file__).resolve().parents[2] / "tests" / "released" / "demos.csv"
FITTED = ("_reset", "_multiplier", "_gravity")


def write_table(path: Path, count: int) -> None:
    """Demo games, each with a new name and its constants moved by about 15%."""
    generator, demos = random.Random(count), games.read(DEMOS)
    with path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.DictWriter(file, demos[0])
        writer.writeheader()
        for number in range(count):
            demo = generator.choice(demos)
            moved = {
                key: float(cell) * generator.gauss(1, 0.15)
                for key, cell in demo.items()
                if cell and key.endswith(FITTED)
            }
            labels = {
                "name": f"Quest {number}",
                "year": generator.randint(1983, 1995),
                "developer": f"Studio {number % 40}",
            }
            writer.writerow(demo | moved | labels)


def seconds(hangtime: str, table: Path, out: Path) -> float:
    before = games.cpu_seconds()
    subprocess.run([hangtime, "analyze", table, "--out", out], check=True, stdout=subprocess.DEVNULL)
    return games.cpu_seconds() - before


def main(hangtime: str, earlier: str, work: Path) -> None:
    lines = []
    for count in [16, 10_000]:
        write_table(work / "table.csv", count)
        old, new = (
            seconds(program, work / "table.csv", work / f"{count}-{at}")
            for at, program in enumerate([earlier, hangtime])
        )
        lines.append([count, f"{old:.1f}", f"{new:.1f}", f"{new / old:.2f}"])
    games.print_table(["Rows", "Earlier, CPU seconds", "Now", "Ratio"], lines)


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    with tempfile.TemporaryDirectory() as folder:
        main(sys.argv[1], sys.argv[2], Path(folder))
