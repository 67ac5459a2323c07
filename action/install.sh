#!/usr/bin/env bash
# Installs this version of engram for the job's later steps.
set -euo pipefail

home="$RUNNER_TEMP/engram"
# -I, since the working folder is a stranger's checkout, and could hold a venv.py or a pip.py.
"${PYTHON:-python3}" -I -m venv "$home/venv"
scripts="$home/venv/bin"
[ -d "$scripts" ] || scripts="$home/venv/Scripts"
"$scripts/python" -I -m pip install --quiet "$GITHUB_ACTION_PATH"

# A folder of its own, so that the job keeps its own python.
mkdir -p "$home/bin"
cp "$scripts"/engram* "$home/bin/"
echo "$home/bin" >>"$GITHUB_PATH"
