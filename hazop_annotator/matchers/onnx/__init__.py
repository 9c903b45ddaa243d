"""An ONNX file as a matcher. Describing one that is known loads neither onnxruntime nor OpenCV."""
