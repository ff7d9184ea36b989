"""The theorems' TeX as plain text, for `help`, which cannot typeset it."""

import re

LETTERS = {
    "alpha": "α", "beta": "β", "gamma": "γ", "delta": "δ", "eta": "η", "theta": "θ", "kappa": "κ", "lambda": "λ",
    "mu": "μ", "xi": "ξ", "rho": "ρ", "sigma": "σ", "tau": "τ", "omega": "ω", "Delta": "Δ", "Sigma": "Σ", "Phi": "Φ",
}  # fmt: skip
SIGNS = {
    "sum": "Σ", "nabla": "∇", "infty": "∞", "in": "∈", "le": "≤", "leq": "≤", "ge": "≥", "lfloor": "⌊", "rfloor": "⌋",
    "ln": "ln", "sin": "sin", "min": "min", "max": "max", "left": "", "right": "", "|": "‖", ",": " ", " ": " ",
}  # fmt: skip
SYMBOLS = LETTERS | SIGNS
GROUP = r"\{([^{}]*)\}"


def _bracketed(text: str) -> str:
    return text if re.fullmatch(r"√?\w(_\w+)?[²³]?|\d+", text) else f"({text})"


def _from_group(match: re.Match[str]) -> str:
    command, text = match.groups()
    if command == "_":
        return f"_{text} " if text.isalpha() else f"_[{text}] "
    if command in ("sqrt", "^"):
        return command.replace("sqrt", "√") + _bracketed(text)
    return text  # a choice of font


def plain_text(tex: str) -> str:
    r"""For example, \frac{\mu}{2L} becomes (μ/(2L)), and x_k - x^\star becomes x_k - x*."""
    text = tex.replace(r"^\star", "*").replace(r"^\top", "ᵀ").replace("^2", "²").replace("^3", "³")
    text = re.sub(r"\\bar ?(?:\{(\w)\}|(\\theta|\w))", "\\1\\2\N{COMBINING MACRON}", text)
    text = re.sub(r"\\([a-zA-Z]+|[|, ])", lambda match: SYMBOLS.get(match[1], match[0]), text)
    for _ in range(text.count("{")):  # innermost groups first
        text = re.sub(r"\\?(sqrt|mathrm|mathbb|mathbf|\^|_)" + GROUP, _from_group, text)
        text = re.sub(r"\\frac" + 2 * GROUP, lambda m: f"({_bracketed(m[1])}/{_bracketed(m[2])})", text)
    text = re.sub(r"\(\(((?:[^()]|\([^()]*\))*)\)\)", r"(\1)", text)  # a fraction that had brackets already
    text = re.sub(r"(\^k|_j)(?=\w)", r"\1 ", text)
    return re.sub(r"(?<=[∇⌊]) | (?=[)⌋²])", "", " ".join(text.split()))
