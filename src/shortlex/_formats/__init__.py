"""Puzzle files: text in, a `Definition` out, and back. Files are parsed, never evaluated.

table                       which formats there are, and which one a file is in
source                      a file's text, and errors that name the file and line
tree, json_tree, toml_tree  typed access to nested data, and the line that holds a key
slots, move_book            moves of pieces as moves of cells; moves defined as words
toml_*                      our own format
tws_*                       twsearch and ksolve
kpuzzle, gap, cayleypy      the other tools
positions, placing          scramble and pattern files
"""
