"""Written by benchmarks/rubric.py, from the jury scores published by Hasan et al."""

from skillguard.features.tools.rubric.score import Scale

SCALES = {
    "purpose": Scale(
        {
            "facts": 3.72,
        },
        (0.98, 3.59, 6.05, 9.21),
    ),
    "guidelines": Scale(
        {
            "usage": 1.22,
            "boundaries": 1.25,
            "prose_facts": 2.35,
        },
        (2.68, 3.83, 6.39, 9.44),
    ),
    "limitations": Scale(
        {
            "limits": 1.65,
            "facts": 0.46,
            "prose_facts": 1.36,
        },
        (2.18, 2.82, 5.24, 8.79),
    ),
    "parameters": Scale(
        {
            "parameters": 0.97,
            "parameter_size": 0.3,
            "parameter_detail": 1.06,
        },
        (0.01, 0.5, 2.94, 5.87),
    ),
    "examples": Scale(
        {
            "prose_size": 2.47,
        },
        (11.62, 12.41, 14.73, 17.22),
    ),
    "length": Scale(
        {
            "size": 2.9,
            "facts": 0.86,
        },
        (12.75, 16.08, 19.9, 21.77),
    ),
}
