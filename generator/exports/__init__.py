"""An assignment as a package for another system: Moodle, Canvas or Gradescope."""
