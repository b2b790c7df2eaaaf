"""Written by benchmarks/rubric.py, from the jury scores published by Hasan et al."""

from skillguard.text.rubric.score import Scale

SCALES = {
    "purpose": Scale(
        {
            "facts": 2.07,
        },
        (0.35, 1.65, 3.58, 5.27),
    ),
    "guidelines": Scale(
        {
            "usage": 1.25,
            "boundaries": 1.29,
            "prose_facts": 2.34,
        },
        (2.62, 3.87, 6.4, 9.48),
    ),
    "limitations": Scale(
        {
            "limits": 1.69,
            "facts": 0.48,
            "prose_facts": 1.39,
        },
        (2.2, 2.96, 5.43, 9.03),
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
            "prose_size": 2.56,
        },
        (12.02, 12.85, 15.09, 17.96),
    ),
    "length": Scale(
        {
            "size": 2.79,
            "prose_facts": 1.74,
        },
        (12.85, 17.17, 20.07, 22.8),
    ),
}
