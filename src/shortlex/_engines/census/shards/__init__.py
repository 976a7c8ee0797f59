"""The dense census with its bitmaps on disk, cut into *shards*, each of them a file.

A task brings one shard to the next distance, and reads only the shards that a move leads from. So
the disk is read and written in whole files, with no sorting: this is Zhou and Hansen's structured
duplicate detection (2004), with bits in place of lists. `magic:7` has 2,184 shards of 5 MB.

census      one layer, and resuming
partition   what any cutting into shards tells, and what it takes of memory and disk
cosets      the shards of a chain's numbers, and their task
coloured    those of a colouring's numbers
files       a shard's file, with its bitmap packed
gaps        the list of new boards in a colouring's file
checkpoint  which file holds each shard, saved after every layer
folder      whose work folder it is, and the lock on it
cluster     the same tasks on Dask workers
estimate    what a run would take
"""
