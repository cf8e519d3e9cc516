"""The measurements behind docs/figures.md. They are not tests."""
