"""Pictures of a frame, and what lies under the cursor. Nothing here needs Qt."""
