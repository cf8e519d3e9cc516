"""This module turns a model's raw scores into probabilities, by logistic regression on lines that it has not seen."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass
from typing import Any

import numpy as np

Features = Mapping[str, float]
"""Features, and also their coefficients, are numbers by name. The coefficient called "bias" is the intercept."""

_NEWTON_STEPS = 25


def logit(p: float) -> float:
    """Return the log-odds of a probability, which is first kept 0.0001 away from 0 and 1."""
    p = min(max(p, 1e-4), 1 - 1e-4)
    return math.log(p / (1 - p))


def predict(coefficients: Features, features: Features) -> float:
    """Return the probability that a logistic regression gives. A missing coefficient counts as 0."""
    weighted_sum = sum(coefficients.get(name, 0.0) * value for name, value in features.items())
    score = coefficients.get("bias", 0.0) + weighted_sum
    score = min(max(score, -30), 30)
    return 1 / (1 + math.exp(-score))


def fit(examples: Sequence[tuple[Features, float]], prior: Features, strength: float = 2.0) -> dict[str, float]:
    """Return the coefficients of a logistic regression, found by Newton's method.

    Each example pairs features with an outcome between 0 and 1. An L2 penalty of the given `strength` draws the
    coefficients towards `prior`.
    """
    if not examples:
        return dict(prior)
    first_features, _ = examples[0]
    names = ["bias", *first_features]
    inputs = np.array([[1.0, *(features[name] for name in names[1:])] for features, _ in examples])
    outcomes = np.array([outcome for _, outcome in examples])
    prior_weights = np.array([prior.get(name, 0.0) for name in names])
    weights = np.zeros(len(names))
    for _ in range(_NEWTON_STEPS):
        predicted = 1 / (1 + np.exp(-inputs @ weights))
        gradient = inputs.T @ (predicted - outcomes) + strength * (weights - prior_weights)
        hessian = (inputs.T * (predicted * (1 - predicted))) @ inputs + strength * np.eye(len(names))
        weights -= np.linalg.solve(hessian, gradient)
    return dict(zip(names, weights.round(4).tolist(), strict=True))


@dataclass(frozen=True)
class Calibration:
    """A calibration holds the coefficients that turn one model's scores into confidences."""

    line: Features
    """These coefficients predict the share of a line's letters that are right."""
    word: Features
    """These coefficients predict whether a word is right, when a language model is used."""
    word_by_ink: Features
    """These coefficients predict whether a word is right, when no language model is used."""
    language_weight: float = 1.0
    """The general language model's weight is multiplied by this. A model that has learnt from it needs it less."""

    def to_dict(self) -> dict[str, Any]:
        """Return the values to store. The usual language weight is left out, as files of model format 1 have none."""
        values = asdict(self)
        if self.language_weight == 1:
            del values["language_weight"]
        return values


UNCALIBRATED = Calibration({"peaks": 1.0}, {"lattice": 1.0}, {"lattice": 1.0})
"""This calibration leaves the raw scores as they are."""

SELF_TAUGHT = Calibration(
    line={"bias": -0.5295, "peaks": 1.0682, "doubt": 0.0966},
    word={
        "bias": 0.4301,
        "lattice": 0.2762,
        "ink": -0.071,
        "peaks": 0.2368,
        "line": 0.2758,
        "length": 0.602,
        "lone": -0.4828,
        "undotted": -2.7339,
        "fluency": 0.53,
        "in context": 0.5689,
        "oddest letter": 0.1716,
    },
    word_by_ink={
        "bias": -0.6844,
        "lattice": 0.1636,
        "ink": -0.1175,
        "peaks": 0.4182,
        "line": 0.3543,
        "length": -0.0456,
        "lone": -1.8702,
        "undotted": -2.346,
    },
    language_weight=0.65,
)
"""This calibration is for a model that has learnt from its own guesses, and so is surer than it should be.

`benchmarks/teaching/fit_confidence.py` fits it, after lessons on hands that the general model was not trained on.
"""
