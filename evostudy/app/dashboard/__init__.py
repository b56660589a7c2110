"""The experimenter's dashboard. Gradio's part of it is built at the first login, so a study starts without it."""
