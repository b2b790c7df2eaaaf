"""Builds the routers over a revision, and puts queries to them."""
