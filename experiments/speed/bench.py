#!/usr/bin/env python3
"""Time hangtime through each interface, and against a baseline and its peers. Prints Markdown. For Linux."""

import argparse
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path

sys.path.append(str(Path(__file__).resolve().parents[1]))

import features
import targets
from costs import Bench

#: Each part's title, its work, and the arguments that it needs.
PARTS: dict[str, tuple[str, Callable[[Bench], None], list[str]]] = {
    "commands": ("The commands of one game", features.commands, []),
    "api": ("The Rust API", features.api, []),
    "study": ("The commands of a study", features.study, ["baseline"]),
    "adding": ("Adding one game to a folder", features.adding, ["baseline"]),
    "report": ("Opening the report", features.report, []),
    "archive": ("Reading a collection", features.archive, []),
    "nes": ("A default `run` on NES games", targets.nes, ["fetched", "baseline"]),
    "consoles": ("A default `run` on other consoles' games", targets.consoles, ["fetched", "baseline"]),
    "core": ("The fast core against a peer", targets.core, ["fetched", "peer"]),
    "fceux": ("A cross-checked standing jump against FCEUX", targets.fceux, ["fetched"]),
    "wall": ("One `measure` on every processor", targets.wall, ["fetched"]),
    "tests": ("`cargo test` on a clean clone", targets.tests, ["baseline_commit"]),
}


def parts(text: str) -> list[str]:
    if unknown := set(text.split(",")) - set(PARTS):
        raise argparse.ArgumentTypeError(f"no part is named {', '.join(sorted(unknown))}")
    return text.split(",")


def existing(text: str) -> Path:
    if not Path(text).exists():
        raise argparse.ArgumentTypeError(f"{text} doesn't exist")
    return Path(text).resolve()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("hangtime", type=existing, help="the program to time, where Cargo built it")
    parser.add_argument("--only", type=parts, default=list(PARTS), metavar="PART,...", help=", ".join(PARTS))
    parser.add_argument("--fetched", type=existing, help="the folder that `hangtime fetch homebrew` wrote")
    parser.add_argument("--baseline", type=existing, metavar="HANGTIME", help="an earlier build")
    parser.add_argument("--baseline-commit", metavar="COMMIT", help="the commit of that build")
    parser.add_argument("--peer", type=existing, action="append", metavar="CORE.so", help="an NES core; repeatable")
    parser.add_argument("--every", type=int, default=1, metavar="N", help="take only every Nth fetched game")
    args = parser.parse_args()
    for part in args.only:
        for needed in PARTS[part][2]:
            if not getattr(args, needed):
                parser.error(f"the part `{part}` needs --{needed.replace('_', '-')}; give it, or use --only")

    with tempfile.TemporaryDirectory(prefix="hangtime-bench-") as work:
        bench = Bench(
            args.hangtime, args.baseline, args.baseline_commit, args.fetched, args.peer, args.every, Path(work)
        )
        for part in args.only:
            title, measure, _ = PARTS[part]
            print(f"## {title}\n")
            measure(bench)
            sys.stdout.flush()


if __name__ == "__main__":
    main()
