"""Reading what was handed in: whose it is, what it answers, and what must be held for the teacher."""
