"""One reader for each language. Each turns a script's text into Facts, and runs nothing."""
