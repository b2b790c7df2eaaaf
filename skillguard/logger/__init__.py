"""Making traces: the logger that records a run, and the scrubber that readies one for git."""
