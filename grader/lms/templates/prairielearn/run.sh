#!/bin/sh
set -eu

# PrairieLearn puts this script in /grade/tests.
cd "$(dirname "$0")/.."
exec python3 -I "$PWD/tests/{{ archive }}" "$PWD"
