"""Puts words and meaning on one scale, and says how close a cosine must be, whatever the embedding model."""

import math

import numpy as np

from hygm_procedures.api.sidecar_messages import Calibration
from hygm_procedures.recall.block import Cosines, Floats, Mask

HIGHEST_WORDS_SCORE = 10.0
"""Standardised, a rare word would outweigh everything else in a large memory. So the best is scaled down to this."""
MATCHING_DEVIATIONS = 2.5
MATCHING_SHARE = 0.4
_PRIOR_PASSAGES = 30
"""In standardising cosines, the model's figures for unrelated texts count as this many more passages."""


def standardised_words(scores: Floats, in_scope: Mask) -> Floats:
    """Return BM25 scores in units of their root mean square. A document without any of the words keeps 0."""
    if not scores.any():
        return scores
    root_mean_square = np.sqrt(np.square(scores[in_scope]).mean())
    return np.asarray(scores / max(root_mean_square, scores.max() / HIGHEST_WORDS_SCORE), np.float64)


def standardised_cosines(cosines: Cosines, model: Calibration) -> Floats:
    """Return how many standard deviations each cosine is above their mean, or 0 if it is below it."""
    # A blob's cosine is 0, which some models never come near.
    cosines = cosines.clip(min=model.mean - 3 * model.deviation)
    count = len(cosines) + _PRIOR_PASSAGES
    mean = (cosines.sum() + _PRIOR_PASSAGES * model.mean) / count
    variance = (np.square(cosines - mean).sum() + _PRIOR_PASSAGES * model.deviation**2) / count
    return np.asarray((cosines - mean).clip(min=0) / np.sqrt(variance), np.float64)


def matching_cosine(model: Calibration) -> float:
    """Return the cosine from which a passage matches: far from unrelated texts, or well on the way to related ones."""
    return model.mean + min(MATCHING_DEVIATIONS * model.deviation, MATCHING_SHARE * (model.related - model.mean))


def has_a_clear_match(cosines: Cosines, model: Calibration) -> bool:
    """Tell whether the closest passage is no accident, or stands out from the rest as far as an answer would."""
    # By chance alone, the closest of n unrelated passages is about sqrt(2 ln n) deviations above their mean.
    deviations = math.sqrt(2 * math.log(len(cosines))) + 1
    if cosines.max() >= model.mean + deviations * model.deviation:
        return True
    # Under a model such as E5, some questions are close to every text, so the lead says more than the cosine does.
    return bool(cosines.max() - np.median(cosines) >= model.related - model.mean)
