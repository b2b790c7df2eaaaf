"""Each skill's labelled queries."""
