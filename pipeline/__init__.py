"""Text and evidence in, verdict out. Knows no chat platform and no SQL."""

from pipeline import moved

moved.install()
