"""These modules install, choose and run recognition models and language models."""
