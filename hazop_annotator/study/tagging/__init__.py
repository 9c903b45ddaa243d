"""What an analyst can say, and what the blind lets them see."""
