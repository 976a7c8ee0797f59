"""The searches and their tables. They know no puzzle by name and do no terminal I/O."""
