"""The parts of a report, as blocks made from the results."""
