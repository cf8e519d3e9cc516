"""This package draws synthetic lines and pages, handwritten and printed, from fonts and text.

Every random choice comes from a NumPy generator that the caller passes in, so the same seed gives the same pixels. Many
lengths are measured in alifs, that is, in heights of the letter alif.
"""
