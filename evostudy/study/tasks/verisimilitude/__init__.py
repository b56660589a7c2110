"""The verisimilitude test: judges look for the machine's work among people's."""
