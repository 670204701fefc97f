#!/usr/bin/env bash
# Gradescope runs this once, to build its image. Its own Python may be too old, and must be left as it is.
set -euo pipefail
source_folder=$(cd "$(dirname "$0")" && pwd)
tools=$(dirname "$source_folder")/tools
export UV_PYTHON_INSTALL_DIR=$tools/python UV_NO_CACHE=1

if ! python3 -m pip --version; then
    apt-get update
    apt-get install -y python3-pip
fi
python3 -m pip install --target "$tools/uv" uv
"$tools/uv/bin/uv" venv --python {{ python }} "$tools/venv"
"$tools/uv/bin/uv" pip install --python "$tools/venv" --compile-bytecode \
    --requirement "$source_folder/requirements.txt" --constraint "$source_folder/constraints.txt"
"$tools/venv/bin/python" -m compileall -q "$source_folder/handprop"

# The portable sandbox is fetched now, as the machines that mark may have no Landlock.
HANDPROP_CACHE=$tools/cache PYTHONPATH=$source_folder "$tools/venv/bin/python" -P -c '
import sys
from handprop.grader.sandbox import sandbox_report
reason = sandbox_report(("wasm",), print)["wasm"]
sys.exit(reason and f"The sandbox cannot be set up: {reason}.")
'
