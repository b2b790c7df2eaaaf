"""Agent traces in every known format, streamed as events. Start at `reader.TraceReader`."""
