"""Runs the steps: scope, base and head, cache, shards and fixes."""
