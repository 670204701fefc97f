"""The browser app. It calls the same functions as the command line."""
