"""The public front: it relabels, picks an engine and replays the answer."""
