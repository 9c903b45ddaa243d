"""Other tools' files of regions, one module each."""
