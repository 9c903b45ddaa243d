"""From a dataset's files to arrays."""
