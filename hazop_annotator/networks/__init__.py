"""The pretrained networks that assist tagging: their weights, their graphs and their process."""
