"""Tags whose frame now shows another picture."""
