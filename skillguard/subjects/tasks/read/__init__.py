"""A reader for each format. Other tools define them, so what is not understood is only named."""
