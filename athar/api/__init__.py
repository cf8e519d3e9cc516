"""These modules hold the short Python API that `import athar` offers."""
