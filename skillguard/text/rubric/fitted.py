"""Written by benchmarks/rubric.py, from the jury scores published by Hasan et al."""

from skillguard.text.rubric.score import Scale

SCALES = {
    "purpose": Scale(
        {
            "facts": 3.52,
        },
        (0.89, 3.43, 5.76, 8.86),
    ),
    "guidelines": Scale(
        {
            "usage": 1.21,
            "boundaries": 1.24,
            "prose_facts": 2.33,
        },
        (2.66, 3.76, 6.33, 9.36),
    ),
    "limitations": Scale(
        {
            "limits": 1.6,
            "facts": 0.42,
            "prose_facts": 1.33,
        },
        (2.1, 2.67, 5.05, 8.48),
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
            "prose_size": 2.62,
        },
        (12.26, 13.1, 15.62, 18.27),
    ),
    "length": Scale(
        {
            "size": 2.84,
            "prose_facts": 1.51,
        },
        (12.91, 17.13, 19.88, 22.55),
    ),
}
