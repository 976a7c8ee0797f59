"""Shortlex answers in spaces too large for a complete table.

search      the front: keeps a kit of tables for each goal
hunt        one question: tries each length in turn, and buys tables as they start to pay
tuning      the prices behind those decisions
walk        one length: the tree of words, depth first, on the threads
descent     the kernel of that walk
automaton   rejects words with a factor that is not shortlex
perimeter   the ball round the target, where the walk ends
gaps        a bound for moves that cut the row of cells in one place
patterns    which pieces each pattern database tracks
symmetry    renamings of the cells that let one database be read in several ways
databases   builds, stores and reads the pattern databases
"""
