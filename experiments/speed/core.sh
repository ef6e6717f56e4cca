#!/usr/bin/env bash
# Times the fast core against a libretro core, and prints a Markdown table.
set -euo pipefail
if [[ $# -ne 2 ]]; then
  echo "usage: $0 FETCHED CORE.so" >&2
  exit 2
fi
fetched=$(realpath -e "$1")
HANGTIME_PEER_CORE=$(realpath -e "$2")
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
export HANGTIME_ROMS=$work/library.csv HANGTIME_PEER_RUNNER=$work/libretro_fps HANGTIME_PEER_CORE

cd "$(dirname "$0")/../.."
experiments/games.py "$fetched" corpus-starts >"$HANGTIME_ROMS"
cc -std=gnu17 -O2 experiments/speed/peers/libretro_fps.c -o "$HANGTIME_PEER_RUNNER" -ldl
cargo test --locked --release --lib machine::nes::tests::speed -- --ignored --nocapture | grep '^|'
