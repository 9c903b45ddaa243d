"""What the results pages show, as far as the blind allows."""
