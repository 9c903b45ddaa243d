"""A rig's own recordings: finding them, rectifying them and unpacking them into a dataset."""
