"""The shape of each measurement in the JSON report."""
