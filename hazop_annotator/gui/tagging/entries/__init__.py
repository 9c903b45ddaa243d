"""The checklist beside the frame."""
