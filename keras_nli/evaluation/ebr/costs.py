"""A linear classifier read as costs against a budget, and its maximum-entropy fit."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray

Features = Mapping[str, float]


@dataclass(frozen=True)
class Costs:
    """Accepts what costs no more than the budget. Each feature measures a fault."""

    weights: Mapping[str, float]
    budget: float

    def total(self, features: Features) -> float:
        return sum(self.weights[name] * value for name, value in features.items())

    def accepts(self, features: Features) -> bool:
        return self.total(features) <= self.budget

    @classmethod
    def fit(
        cls, rows: Sequence[Features], entailed: Sequence[bool], prior: Features, penalty: float
    ) -> Self:
        """Logistic regression, with an L2 `penalty` that draws the weights towards `prior`.

        No weight may be negative, which scikit-learn cannot promise: a fault must never help a
        hypothesis, or a generator could score by making it.
        """
        from scipy.optimize import minimize  # Slow to import, and judging does not need it.

        # The last column is the budget's, which is not penalised.
        design = np.array([[*(-row.get(name, 0.0) for name in prior), 1.0] for row in rows])
        centre = np.array([*prior.values(), 0.0])
        pull = np.array([penalty] * len(prior) + [0.0])
        targets = np.array(entailed, dtype=float)

        def loss(values: NDArray[np.float64]) -> tuple[float, NDArray[np.float64]]:
            logits, offsets = design @ values, values - centre
            normalisers = np.logaddexp(0, logits)
            value = (normalisers - targets * logits).sum() + pull @ offsets**2 / 2
            return value, design.T @ (np.exp(logits - normalisers) - targets) + pull * offsets

        bounds = [(0, None)] * len(centre)
        best = minimize(loss, centre, jac=True, method="L-BFGS-B", bounds=bounds, tol=1e-12).x
        *weights, budget = best.round(4).tolist()
        return cls(dict(zip(prior, weights, strict=True)), budget)
