"""From raw scores to honest probabilities, by logistic regression on lines that a model has not seen."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

Features = Mapping[str, float]


def logit(p: float) -> float:
    p = min(max(p, 1e-4), 1 - 1e-4)
    return math.log(p / (1 - p))


def predict(coefficients: Features, features: Features) -> float:
    score = coefficients.get("bias", 0.0) + sum(coefficients.get(name, 0.0) * x for name, x in features.items())
    return 1 / (1 + math.exp(-min(max(score, -30), 30)))


def fit(examples: Sequence[tuple[Features, float]], prior: Features, strength: float = 2.0) -> dict[str, float]:
    """Coefficients for outcomes between 0 and 1, drawn towards `prior`, by Newton's method."""
    if not examples:
        return dict(prior)
    names = ["bias", *examples[0][0]]
    x = np.array([[1.0, *(features[name] for name in names[1:])] for features, _ in examples])
    y = np.array([outcome for _, outcome in examples])
    centre, weights = np.array([prior.get(name, 0.0) for name in names]), np.zeros(len(names))
    for _ in range(25):
        p = 1 / (1 + np.exp(-x @ weights))
        curvature = (x.T * (p * (1 - p))) @ x + strength * np.eye(len(names))
        weights -= np.linalg.solve(curvature, x.T @ (p - y) + strength * (weights - centre))
    return dict(zip(names, weights.round(4).tolist(), strict=True))


@dataclass(frozen=True)
class Calibration:
    line: Features
    """For the share of a line's letters that are right."""
    word: Features
    """For a word's being right, with a language model."""
    word_by_ink: Features
    """And without one."""


UNCALIBRATED = Calibration({"peaks": 1.0}, {"lattice": 1.0}, {"lattice": 1.0})
"""Gives the raw scores back."""
