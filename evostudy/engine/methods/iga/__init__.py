"""The four interactive genetic algorithms compared on batik patterns."""
