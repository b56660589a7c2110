"""Tables in, results and reports out."""
