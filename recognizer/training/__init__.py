"""This package trains and fine-tunes the recogniser and the line finder.

The networks, the optimiser and the training loops need torch. The modules that describe a run or prepare its samples do
not, and neither does this file, so they can be imported without it.
"""
