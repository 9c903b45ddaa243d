"""What the study is made of."""
