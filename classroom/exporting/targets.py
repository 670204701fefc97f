"""The choices that `export` offers. Quick to import, for the front ends."""

from typing import Literal

Target = Literal["moodle", "canvas", "gradescope"]
USUAL_VERSIONS = 20
MOST_VERSIONS = 100
