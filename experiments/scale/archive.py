#!/usr/bin/env python3
"""Time `hangtime run` on solid 7z archives, and print the result as Markdown. For Linux, with 7-Zip's `7z`.

usage: archive.py HANGTIME [ROMS...]
"""

import os
import random
import subprocess
import sys
import tempfile
import time
from pathlib import Path

# 128 KiB each of program and patterns, on mapper 251. No core has that, so a ROM is read and hashed, but not run.
HEADER = b"NES\x1a\x08\x10\xb0\xf0" + bytes(8)
SIZE = 256 * 1024


def make_collection(folder: Path, count: int) -> None:
    """Write the ROMs as a folder, as a solid archive, and as a library that names the archive's in a random order."""
    generator = random.Random(count)
    names = [f"{number:04}.nes" for number in range(count)]
    (folder / "roms").mkdir()
    # Four random bits a byte pack to about half, as games do.
    low_bits = bytes(byte & 15 for byte in range(256))
    for name in names:
        (folder / "roms" / name).write_bytes(HEADER + generator.randbytes(SIZE).translate(low_bits))
    pack = ["7z", "a", "-ms=on", "-mx=1", "-md=16m", "../all.7z", "."]
    subprocess.run(pack, cwd=folder / "roms", check=True, stdout=subprocess.DEVNULL)
    generator.shuffle(names)
    (folder / "list.csv").write_text("rom\n" + "".join(f"all.7z#{name}\n" for name in names), encoding="utf-8")


def measure(hangtime: str, source: Path, count: int) -> str:
    out = source.with_name(f"{source.name}-out")
    started = time.monotonic()
    command = [hangtime, "run", str(source), "--out", str(out)]
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    _, _, usage = os.wait4(process.pid, 0)
    seconds = time.monotonic() - started
    if (out / "parameters.csv").read_text(encoding="utf-8").count("mapper 251") != count:
        sys.exit(f"hangtime didn't read every ROM of {source}")
    return f"{seconds:.1f} s ({usage.ru_utime + usage.ru_stime:.1f} s), {usage.ru_maxrss * 1024 / 1e6:.0f} MB"


def main(hangtime: str, sizes: list[int]) -> None:
    print(
        "| ROMs | Unpacked | In a folder | In a solid 7z | Named in it by a shuffled library |\n|--:|--:|---|---|---|"
    )
    for count in sizes:
        with tempfile.TemporaryDirectory() as name:
            make_collection(Path(name), count)
            cells = [measure(hangtime, Path(name) / source, count) for source in ["roms", "all.7z", "list.csv"]]
        print(f"| {count} | {count * SIZE / 1e6:.0f} MB | {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    main(sys.argv[1], [int(size) for size in sys.argv[2:]] or [15, 150, 1500])
