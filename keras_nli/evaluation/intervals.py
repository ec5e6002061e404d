"""95% confidence intervals for a share, such as an accuracy."""

from math import sqrt
from statistics import NormalDist
from typing import Literal

import numpy as np

IntervalMethod = Literal["bootstrap", "paper"]

RESAMPLES = 1000
PAPER_SAMPLE_SIZE = 1000
DESCRIPTIONS: dict[IntervalMethod, str] = {
    "bootstrap": f"bootstrap, {RESAMPLES:,} samples as large as the data",
    "paper": f"as in the HBMP paper, {RESAMPLES:,} samples of {PAPER_SAMPLE_SIZE:,} pairs",
}


def wilson_interval(successes: int, trials: int) -> tuple[float, float]:
    z = NormalDist().inv_cdf(0.975)
    centre = successes + z**2 / 2
    spread = z * sqrt(successes * (trials - successes) / trials + z**2 / 4)
    scale = trials + z**2
    return max(0.0, (centre - spread) / scale), min(1.0, (centre + spread) / scale)


def resampled_interval(
    successes: int, trials: int, method: IntervalMethod = "bootstrap", seed: int = 0
) -> tuple[float, float]:
    """Percentiles of the share over samples drawn with replacement."""
    # A sample larger than the data would claim more certainty than the data gives.
    size = min(trials, PAPER_SAMPLE_SIZE) if method == "paper" else trials
    if successes in (0, trials):  # Every sample would be alike, however few the trials.
        return wilson_interval(size if successes else 0, size)
    # The successes in such a sample are binomial, so no sample needs to be built.
    shares = np.random.default_rng(seed).binomial(size, successes / trials, RESAMPLES) / size
    low, high = np.percentile(shares, [2.5, 97.5])
    return float(low), float(high)
