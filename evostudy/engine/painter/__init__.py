"""CreativeBioMan: EEG picks a style, and a work in that style repaints a draft."""
