"""The built-in motifs, drawn in the manner of the Miao batik of Guizhou. Each is SVG about the origin."""
