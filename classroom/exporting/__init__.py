"""An assignment for another system to run: a Moodle or Canvas quiz, or a Gradescope autograder."""
