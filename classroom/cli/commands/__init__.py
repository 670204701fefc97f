"""One module for each command or family of commands. Heavy imports go inside the command, so that --help is fast."""
