# handprop with its own Python and Pango, needing no administrator. See docs/installing.md.
name: handprop
channels: [conda-forge]
dependencies:
  - python=3.12
  - pango
  - harfbuzz
  - glib
  - pip
  - pip:
      - .
