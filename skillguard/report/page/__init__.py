"""The parts of the HTML report. Every string that these modules give is already escaped."""
