"""Gradio's settings for a page that tells nobody anything, and asks nothing of another host."""

from typing import Any

import gradio as gr

FONTS: dict[str, Any] = {"font": ["system-ui", "sans-serif"], "font_mono": ["ui-monospace", "monospace"]}
SETTINGS: dict[str, Any] = {
    "footer_links": [],
    "run_history": False,
    "enable_monitoring": False,
    "ssr_mode": False,
    "pwa": False,
    "mcp_server": False,
    "max_file_size": 0,
}
"""For `launch` and `mount_gradio_app`."""
SESSIONS = 16
"""Nothing of ours is in Gradio's sessions, and each holds a copy of the page's configuration."""


def hide_space(blocks: gr.Blocks) -> None:
    """A page that knows it is on a Space adds a header, with fonts from Google and a call to the Hub."""
    blocks.space_id = None
