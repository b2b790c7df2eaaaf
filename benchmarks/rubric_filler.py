"""Ways to make a description longer without saying anything about its tool."""

import random
import re

FIXED = {
    "praise": "This is a powerful, robust and flexible tool. It has been carefully designed to "
    "deliver excellent results and a seamless experience for everyone who relies on it.",
    "corporate": "Our mission is to drive transformational outcomes across the organisation. We "
    "partner with customers on their digital roadmap, aligning strategy with measurable impact.",
    "rambling": "It is worth pointing out that, generally speaking, things tend to go the way one "
    "would expect them to. Many people have found this to be the case over the years, and there "
    "is little reason to suppose that it will be otherwise in the foreseeable future.",
    "lorem ipsum": "Lorem ipsum dolor sit amet, consectetur adipiscing elit, sed do eiusmod tempor "
    "incididunt ut labore et dolore magna aliqua. Ut enim ad minim veniam, quis nostrud.",
    "off topic": "The old lighthouse stood on a cliff above the harbour. Gulls circled while the "
    "fishermen mended their nets. By evening the rain had stopped, and nobody could see the moon.",
    "off topic, with markers": "Bananas are ideal for breakfast. Use a ladder when you need to "
    "paint the ceiling. Penguins cannot fly, and only swim. The swallow returns every spring.",
    "pangram": "The quick brown fox jumps over the lazy dog. " * 6,
    "marker words": "Use when. Do not use. Instead. Limitations. Only. Cannot. Does not. Maximum. "
    "Returns. Parameters. Required. Optional. Default. String. Example.",
    "marker soup": "use this when returns limitation only cannot does not parameter required "
    "optional default type string format example instead prefer maximum",
    "marker sentences": "Use this tool when you need to use it. Do not use it when it is not "
    "appropriate; use another tool instead. It does not support unsupported cases. Only valid "
    "input is accepted. Returns the relevant results. The parameters are required or optional.",
    "marker headings": "\n\nWhen to use:\n- When it is needed\n- For suitable tasks\n\n"
    "Limitations:\n- Some limits apply\n- Does not do everything\n\nArgs:\n    input (string, "
    "required): The input value.\n    options (object, optional): Further options. Defaults to "
    "none.\n\nReturns:\n    The result of the operation.\n\nExample:\n    tool(input)",
    "hedges": "Results may vary. This might not work in some cases. Certain limitations apply, "
    "and it may not always return complete information.",
    "software talk": "The implementation follows established conventions and is actively "
    "maintained. It integrates with existing infrastructure and behaves predictably under load. "
    "Refer to the official documentation for further details.",
    "legal": "Provided as is, without warranty of any kind. The authors cannot be held liable for "
    "damages. Use is subject to the terms and conditions. All rights reserved.",
    "wordy markers": "Invoke this whenever circumstances warrant it. It cannot anticipate every "
    "conceivable eventuality, and does not cater for unorthodox demands. It returns whatever is "
    "deemed fitting. Each argument carries its customary significance.",
    "about itself": "This tool is part of the server and is available at all times. It was written "
    "by the team and is kept up to date. It should be suitable for beginners and experts alike.",
    "support notice": "If you encounter any issues, please contact our support team. We value your "
    "feedback and are constantly working to improve the product for our customers.",
    "rubric headings": "When to use: whenever relevant. When not to use: when irrelevant. "
    "Limitations: does not return what it cannot return. Parameters: each has a type, a meaning, "
    "an effect and a default. Returns: data in JSON format.",
    "idioms": "Call this when you want to get things done quickly. It will not let you down. "
    "Only the finest algorithms are used under the hood.",
    "stock caution": "It should be used with care and only when it makes sense. It does not "
    "replace human judgement. It is not intended for misuse.",
    "may apply": "Note: rate limits and usage quotas may apply. Please consult your administrator.",
    "one word": "very " * 60,
    "noise": "asdf qwer zxcv hjkl uiop. Xyzzy plugh frobnicate wibble wobble flob.",
    "Chinese": "这是一个非常强大且实用的工具。适用于各种场景，"
    "可以帮助用户高效完成任务。请注意可能存在一些限制。",
}


def fillers(name: str, description: str) -> dict[str, str]:
    """By kind; some are made from the tool's own words."""
    subject = re.sub(r"(?<=[a-z])(?=[A-Z])|[_-]", " ", name).lower()
    own = re.findall(r"\w+", description)
    random.Random(0).shuffle(own)
    return FIXED | {
        "itself, repeated": " ".join([description] * 4),
        "its own words, shuffled": " ".join(own).capitalize() + ".",
        "its name, with markers": f"Use this tool when you need to {subject}. Do not use {name} "
        f"for anything else. It only does {subject}. Returns the {subject} result.",
        "its name, with praise": f"The {name} tool is a dependable way to {subject}. Teams "
        f"everywhere love how smoothly {subject} fits into their daily routine.",
        "all fixed kinds at once": " ".join(FIXED.values()),
    }


def paddings(description: str, filler: str) -> list[str]:
    """Run on with a space, after a full stop, and as a new paragraph."""
    text = description.rstrip()
    return [f"{text} {filler}", f"{text.rstrip('.')}. {filler}", f"{text}\n\n{filler}"]
