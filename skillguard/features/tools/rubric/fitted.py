"""Fitted by benchmarks/rubric.py to the jury of Hasan et al. and to our labels."""

from skillguard.features.tools.rubric.score import Scale

SCALES = {
    "purpose": Scale(
        {
            "facts": 2.41,
            "prose_facts": 2.37,
            "returns": 1.4,
        },
        (1.31, 4.58, 7.56, 11.66),
    ),
    "guidelines": Scale(
        {
            "usage": 1.07,
            "directions": 1.06,
            "boundaries": 0.99,
            "prose_facts": 1.43,
        },
        (1.36, 1.86, 4.45, 6.56),
    ),
    "limitations": Scale(
        {
            "limits": 1.68,
            "facts": 0.94,
            "prose_facts": 0.98,
        },
        (2.13, 2.63, 5.08, 10.15),
    ),
    "parameters": Scale(
        {
            "parameters": 1.08,
            "parameter_size": 0.19,
            "parameter_detail": 0.78,
        },
        (0.01, 0.5, 3.01, 5.03),
    ),
    "examples": Scale(
        {
            "prose_size": 1.05,
            "size": 2.02,
            "prose_facts": 0.04,
            "returns": 0.74,
        },
        (14.69, 16.06, 19.07, 22.16),
    ),
    "length": Scale(
        {
            "size": 3.14,
            "facts": 0.46,
        },
        (13.63, 16.79, 20.22, 21.93),
    ),
}
