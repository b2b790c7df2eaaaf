"""Written by benchmarks/rubric.py, from the jury scores published by Hasan et al."""

from skillguard.text.rubric.score import Scale

SCALES = {
    "purpose": Scale(
        {
            "facts": 3.53,
        },
        (0.89, 3.44, 5.77, 8.74),
    ),
    "guidelines": Scale(
        {
            "usage": 1.21,
            "boundaries": 1.24,
            "prose_facts": 2.33,
        },
        (2.7, 3.76, 6.33, 9.36),
    ),
    "limitations": Scale(
        {
            "limits": 1.6,
            "facts": 0.42,
            "prose_facts": 1.33,
        },
        (2.13, 2.67, 5.05, 8.48),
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
            "size": 2.88,
            "prose_facts": 1.46,
        },
        (13.07, 17.05, 20.0, 22.68),
    ),
}
