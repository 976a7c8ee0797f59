"""Permutations, boards, moves and groups. This layer uses the standard library alone."""
