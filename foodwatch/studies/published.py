"""The figures that the papers report."""

from typing import NamedTuple


class Errors(NamedTuple):
    mae: float
    mse: float


# Pappas and Popescu-Belis (2014), Tables 2 and 3 and section 7.2; x 100.
ASPECTS = {
    ("ratebeer-es", "binary"): {
        "average-rating": Errors(16.59, 4.31),
        "aggregated-lasso": Errors(15.94, 4.02),
        "aggregated-svr": Errors(14.47, 3.41),
        "instance-lasso": Errors(14.91, 3.54),
        "instance-svr": Errors(14.40, 3.39),
        "prime-lasso": Errors(15.78, 3.97),
        "prime-svr": Errors(15.05, 3.68),
        "clustering": Errors(15.06, 3.64),
        "apweights": Errors(14.18, 3.28),
    },
    ("audiobooks", "binary"): {
        "average-rating": Errors(21.07, 6.75),
        "aggregated-lasso": Errors(20.10, 6.14),
        "aggregated-svr": Errors(19.08, 5.99),
        "instance-lasso": Errors(20.13, 6.17),
        "instance-svr": Errors(19.26, 6.04),
        "prime-lasso": Errors(20.65, 6.46),
        "prime-svr": Errors(20.12, 6.59),
        "clustering": Errors(20.50, 6.48),
        "apweights": Errors(18.89, 5.71),
    },
    ("ted-comments", "binary"): {
        "average-rating": Errors(19.47, 5.05),
        "aggregated-lasso": Errors(17.08, 4.17),
        "aggregated-svr": Errors(16.88, 4.47),
        "instance-lasso": Errors(17.69, 4.37),
        "instance-svr": Errors(16.93, 4.24),
        "prime-lasso": Errors(17.39, 4.37),
        "prime-svr": Errors(18.03, 4.91),
        "clustering": Errors(17.64, 4.34),
        "apweights": Errors(15.91, 3.95),
    },
    # The text names the two baselines in both orders; its percentages settle which is which.
    ("ted-comments", "tfidf"): {
        "aggregated-lasso": Errors(16.59, 3.97),
        "aggregated-svr": Errors(16.25, 4.16),
        "apweights": Errors(15.35, 3.63),
    },
}

# Macro-F1 x 100: Angelidis and Lapata (2018); `rev-cnn` and `mil-sigmoid` are from the poster of
# Karamanolakis, Hsu and Gravano (2019).
SPOT_SETS = ("spot-yelp13-sent", "spot-yelp13-edus", "spot-imdb-sent", "spot-imdb-edus")
SPOT = {
    model: dict(zip(SPOT_SETS, figures, strict=False))
    for model, figures in {
        "majority": (19.02, 17.03, 18.32, 21.52),
        "seg-cnn": (56.18, 59.96, 58.32, 62.95),
        "rev-cnn": (60.6, 61.5),
        "mil-avg": (51.79, 46.77, 45.69, 38.37),
        "mil-softmax": (63.35, 59.85, 63.97, 59.87),
        "mil-sigmoid": (64.6, 63.3),
    }.items()
}

# Karamanolakis, Hsu and Gravano (2019), Table 4, on New York's private reviews.
ILLNESS_COLUMNS = (
    *(("review", metric) for metric in ("precision", "recall", "f1", "aupr")),
    *(("sentence", metric) for metric in ("accuracy", "precision", "recall", "f1", "aupr")),
)
ILLNESS = {
    model: dict(zip(ILLNESS_COLUMNS, figures, strict=True))
    for model, figures in {
        "kwrd1": (0.801, 0.581, 0.673, 0.194, 0.850, 0.806, 0.342, 0.481, 0.408),
        "kwrd2": (0.532, 0.898, 0.668, 0.033, 0.890, 0.778, 0.640, 0.703, 0.572),
        "lr-bow": (0.853, 0.882, 0.867, 0.914, 0.891, 0.821, 0.588, 0.685, 0.809),
        "lr-emb": (0.704, 0.574, 0.633, 0.696, 0.797, 0.500, 0.843, 0.628, 0.489),
        "rev-cnn": (0.803, 0.898, 0.848, 0.935, 0.887, 0.793, 0.594, 0.679, 0.247),
        "rev-rnn": (0.856, 0.878, 0.867, 0.929, 0.913, 0.810, 0.745, 0.776, 0.113),
        "mil-avg": (0.674, 0.537, 0.598, 0.643, 0.903, 0.750, 0.780, 0.765, 0.736),
        "mil-softmax": (0.829, 0.928, 0.876, 0.941, 0.912, 0.755, 0.833, 0.792, 0.816),
        "mil-sigmoid": (0.865, 0.929, 0.896, 0.913, 0.920, 0.764, 0.874, 0.815, 0.840),
    }.items()
}
