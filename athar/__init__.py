"""Athar: from photographs of Arabic manuscripts to editions. The Python API is `athar.workflows`."""

# Importing this package turns off ONNX Runtime's telemetry, before anything else can start it.
import recognizer  # noqa: F401

__version__ = "0.3.0"
