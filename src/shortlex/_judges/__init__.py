"""The exact input and output of the online judges that set these puzzles."""
