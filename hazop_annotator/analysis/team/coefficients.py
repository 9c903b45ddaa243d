"""Agreement coefficients for yes-or-no ratings, from counts that can be added up.

Every function takes arrays, and gives NaN where its figure is undefined.
"""

import numpy as np

_Z = 1.959963984540054  # 95 %


def ratio(numerator: np.ndarray, denominator: np.ndarray) -> np.ndarray:
    return numerator / np.where(denominator > 0, denominator, np.nan)


def positive_agreement(both_yes: np.ndarray, one_yes: np.ndarray) -> np.ndarray:
    """The chance that a second analyst says yes where one does (Cicchetti and Feinstein 1990)."""
    return ratio(2 * both_yes, 2 * both_yes + one_yes)


def positive_interval(
    both_yes: np.ndarray, one_yes: np.ndarray, squares: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Wilson's 95 % interval, with each sequence as one weighted observation.

    `squares` is the sum over sequences of (both_yes + one_yes) squared, which gives Kish's
    effective sample size. One tag over a hundred frames is then not a hundred agreements.
    """
    cases = both_yes + one_yes
    share, size = ratio(both_yes, cases), ratio(cases**2, squares)
    centre = share + _Z**2 / (2 * size)
    reach = _Z * np.sqrt(share * (1 - share) / size + _Z**2 / (4 * size**2))
    low, high = (np.clip((centre + side * reach) / (1 + _Z**2 / size), 0, 1) for side in (-1, 1))
    low, high = np.where(share == 0, 0, low), np.where(share == 1, 1, high)
    return 2 * low / (1 + low), 2 * high / (1 + high)


def kappa(
    units: np.ndarray, one_yes: np.ndarray, first_yes: np.ndarray, second_yes: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Cohen's kappa, and how it moves with positive agreement while each one's yeses stay."""
    by_chance = first_yes * (units - second_yes) + second_yes * (units - first_yes)
    return 1 - ratio(one_yes * units, by_chance), ratio((first_yes + second_yes) * units, by_chance)


def alpha(values: np.ndarray, yeses: np.ndarray, clashes: np.ndarray) -> tuple[np.ndarray, ...]:
    """Krippendorff's alpha for nominal data, and how it moves with positive agreement.

    `values` counts the opinions on units, and `clashes` sums yes * no / (opinions - 1) over them.
    """
    noes = values - yeses
    return 1 - ratio((values - 1) * clashes, yeses * noes), ratio(values - 1, noes)
