"""From a work tree or a git revision to the model; one file per format."""
