"""The participant page: a Gradio app whose one component shows the views that the study sends."""
