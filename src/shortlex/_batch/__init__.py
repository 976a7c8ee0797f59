"""Many questions as a stream.

source       whole lines, as soon as they arrive
questions    the one parser of a line; `spreadsheet` finds the questions in a CSV
desk         answers the parsed questions in order, through the best table at hand
forms        learns from the parser which lines are clean
quick        answers clean lines in plain Python; `arrays` with NumPy; `compiled` with `kernels`
feed         joins them: clean lines take a fast lane, and the parser gets the rest
records      writes one answer as a line, a CSV row or JSON
job          tells what kind of input it is, and runs it
"""
