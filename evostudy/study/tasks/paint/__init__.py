"""CreativeBioMan: a draft is repainted in a style that EEG or the person picks."""
