"""Online judges' formats. A judge is a TOML file, as docs/judges.md describes it.

builtin       the files that come with shortlex
reader        from the name of such a file, or the path of a user's, to a `Judge`
definitions   a `Judge`: it reads and writes cases, and writes answers
typed         boards as a judge types them; `tokens` cuts up its input
templates     the shapes of its answers, and how those are read back
answering     a whole input, as it streams in
"""
