"""Results that users bring as files."""
