"""Puzzle files: text in, a `Definition` out, and back. Files are parsed, never evaluated.

table                 which formats there are, and which one a file is in
toml, tws, json, gap  the formats; `generators` writes the last two
tree                  typed access to nested data, with errors that know their line
moves                 moves of pieces as moves of cells; moves defined as words
kaggle                a contest's table of puzzles, and its submissions
positions             scramble and pattern files
"""
