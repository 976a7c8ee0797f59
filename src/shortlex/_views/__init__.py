"""Pictures of boards, answers and censuses: for the terminal, as SVG, as a plot and as a page."""
