#!/usr/bin/env python3
"""Play each found start and its highest jump in FCEUX, and look for our arc in FCEUX's RAM. Prints Markdown.

usage: fceux.py RESULTS...

RESULTS are output folders that run.py leaves. Needs /usr/games/fceux and xvfb-run.
"""

import os
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

sys.path.append(str(Path(__file__).resolve().parents[1]))

import games

RAM = 0x800
LEAD_IN = 4
#: A pose can be drawn this far from the position in RAM.
TOLERANCE = 3
PAD = ["Right", "Left", "Down", "Up", "Start", "Select", "B", "A"]
RECORDER = Path(__file__).resolve().parents[2] / "tests/cli/recorder.lua"


def play(rom: str, movie: str, pal: bool, last: int) -> list[bytes]:
    """RAM after each of the movie's last frames."""
    with tempfile.TemporaryDirectory() as home:
        folder = Path(home)
        (folder / "jump.fm2").write_text(movie, encoding="utf-8")
        command = ["xvfb-run", "-a", "timeout", "120", "/usr/games/fceux", "--sound", "0", "--pal", str(int(pal))]
        command += ["--playmov", f"{home}/jump.fm2", "--loadlua", str(RECORDER), rom]
        settings = {"HOME": home, "RAM_FILE": f"{home}/ram", "SDL_AUDIODRIVER": "dummy"}
        subprocess.run(command, env=os.environ | settings, capture_output=True)
        ram = (folder / "ram").read_bytes()[-last * RAM :]
    return [ram[at : at + RAM] for at in range(0, len(ram), RAM)]


def rises(frames: list[bytes]) -> Iterator[tuple[str, list[int]]]:
    """Each byte, and each word in sixteenths and sixty-fourths of a pixel, as a height above its first value."""
    for address in range(RAM - 1):
        for size, shift in ((1, 0), (2, 4), (2, 6)):
            values = [int.from_bytes(ram[address : address + size], "little") >> shift for ram in frames]
            if len(set(values)) > 1:
                for sign in (1, -1):
                    yield f"${address:04X}", [(sign * (values[0] - value) + 64) % 256 - 64 for value in values[1:]]


def jumps(results: list[Path]) -> Iterator[tuple[games.Row, str, Path]]:
    """Each jump's row, ROM and folder."""
    for out in results:
        library = games.by_name(out / "library.csv")
        for name, row in games.by_name(out / "parameters.csv").items():
            if row["status"] == "ok":
                yield row, library[name]["rom"], out / "games" / name


def main(results: list[Path]) -> None:
    lines, same = [], 0
    for row, rom, folder in jumps(results):
        hold, points = int(row["max_hold"]), games.read(folder / "arcs.csv")
        hold = min(int(point["hold"]) for point in points if int(point["hold"]) >= hold)
        # The landing is left out: it may be a death, or the next take-off.
        arc = [point["height"] for point in points if int(point["hold"]) == hold][:-1]
        press = "".join("X" if button in row["jump_button"].split("+") else "." for button in PAD)
        pads = ["." * 8] * LEAD_IN + [press] * hold + ["." * 8] * (len(arc) - hold)
        movie = (folder / "start.fm2").read_text(encoding="utf-8") + "".join(f"|0|{pad}|........||\n" for pad in pads)
        frames = play(rom, movie, row["region"] == "pal", len(arc) + 2)
        # The picture follows RAM by a frame in most games, and by none or two in some.
        error, address, peak = min(
            (
                max(abs(int(ours) - theirs) for ours, theirs in zip(arc, [0, *rise][lag:], strict=False) if ours),
                address,
                max(rise),
            )
            for address, rise in rises(frames)
            for lag in (1, 2, 3)
        )
        same += error <= TOLERANCE
        lines.append(f"| {row['name']} | {row['max_height']} | {peak} | {address} | {error} |")
    print(
        f"# In FCEUX\n\nWritten by `fceux.py`. {same} of {len(lines)} arcs are within {TOLERANCE} px on every frame.\n"
    )
    print(
        "| Game | Our height | Height in FCEUX | Address | Worst frame, px |\n|---|---|---|---|---|", *lines, sep="\n"
    )


if __name__ == "__main__":
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    main([Path(folder) for folder in sys.argv[1:]])
