"""Comparing what an example prints with what the page printed."""

import re


def steady(text):
    """The text without what depends on the machine: times, and a number's last bits."""
    progress = r"(?m)^  .*(trial run| (s|min|h) left.*)\n"  # only a slow run shows it
    text = re.sub(progress, "", text)
    text = re.sub(r"\bin [\d.]+ (s|min)\b", "in some time", text)
    return re.sub(r"(?<=\.\d{6})\d+", "", text)
