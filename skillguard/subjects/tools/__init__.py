"""Tool definitions, from listings and from source that is parsed but never run."""
