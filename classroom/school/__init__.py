"""The files that schools have: rosters, answer tables, downloads and gradebooks. Nothing here touches the record."""
