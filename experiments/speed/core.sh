#!/usr/bin/env bash
# Times the fast core against a libretro core, and prints the table of README.md.
set -euo pipefail
if [[ $# -ne 3 ]]; then
  echo "usage: $0 LIBRARY.csv RUNNER CORE.so" >&2
  exit 2
fi
HANGTIME_ROMS=$(realpath -e "$1")
HANGTIME_PEER_RUNNER=$(realpath -e "$2")
HANGTIME_PEER_CORE=$(realpath -e "$3")
export HANGTIME_ROMS HANGTIME_PEER_RUNNER HANGTIME_PEER_CORE

cd "$(dirname "$0")/../.."
cargo test --locked --release --lib emulator::tests::speed -- --ignored --nocapture | grep '^|'
