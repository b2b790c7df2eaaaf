"""One module for each client, named after it, with its adapter in `ADAPTER`."""
