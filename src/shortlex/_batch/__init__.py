"""Many questions as a stream, in bounded memory, each answered as soon as it can be.

There is one parser, which understands every way to write a question and takes tens of microseconds
for each. Most large files repeat one layout, or *form*, such as `41236785,48136275`. So the parser
is asked once what a form means, and a *scanner* then answers all the *clean* lines, those of just
that form, in bulk. A file of a million pairs with one stray space sends one line to the parser.

job          tells what kind of input it is, and runs it: read this first
source       whole lines, as soon as they arrive
reader       gives clean lines to a scanner, and the rest to the parser
questions    the parser of a line; `spreadsheet` and `columns` find the questions in a CSV
forms        learns from the parser which lines are clean
plain        the scanner in plain Python; `compiled` is the one that uses Numba
queue        answers the parsed questions, and writes its backlog in order
spread       a queue whose searches run on Dask workers
kept         the outcomes in a file, for a batch that is resumed
records      writes one answer as a line, a CSV row or JSON
submission   replays a contest's submission, and offers its words for improving
"""
