"""Running `skillguard criteria`."""
