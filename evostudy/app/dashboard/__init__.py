"""The experimenter's dashboard. Gradio's part is built at the first visit, so it costs no start-up time."""
