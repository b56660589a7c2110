"""One module per command. Each has `register(cli)` and imports heavy libraries only when it runs."""
