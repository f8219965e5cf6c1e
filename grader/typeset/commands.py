"""The TeX commands and environments that are read, by what they do."""

from grader.typeset import symbols

FRACTIONS = {"frac": "frac", "tfrac": "tfrac", "dfrac": "dfrac", "cfrac": "dfrac"}
DECORATIONS = {*symbols.ACCENTS, "overline", "underline", "overbrace", "underbrace"}
DECORATIONS |= {"boxed", "phantom"}
FONTS = {f"math{face}": f"math{face}" for face in ("rm", "it", "bf", "bb", "cal", "sf", "tt")}
FONTS |= {"mathfrak": "mathfrak", "mathscr": "mathcal"}
FONTS |= {"boldsymbol": "boldsymbol", "bm": "boldsymbol"}
TEXTS = {"text": "", "textrm": "", "mbox": "", "textnormal": "", "textsf": ""}
TEXTS |= {"textbf": "textbf", "textit": "textit", "emph": "textit", "texttt": "texttt"}
IGNORED = {"displaystyle", "textstyle", "limits", "nolimits", "nonumber", "notag", "allowbreak"}
IGNORED |= {"middle", "mathstrut"}
IGNORED |= {size + side for size in ("big", "Big", "bigg", "Bigg") for side in ("", "l", "r", "m")}
ENVIRONMENTS = {  # the kind of table, and its delimiters
    "matrix": ("matrix", "", ""),
    "smallmatrix": ("matrix", "", ""),
    "array": ("matrix", "", ""),
    "bmatrix": ("matrix", "[", "]"),
    "pmatrix": ("matrix", "(", ")"),
    "Bmatrix": ("matrix", "{", "}"),
    "vmatrix": ("matrix", "|", "|"),
    "Vmatrix": ("matrix", "‖", "‖"),
    "cases": ("cases", "{", ""),
    **dict.fromkeys(("aligned", "align", "split"), ("aligned", "", "")),
    **dict.fromkeys(("gathered", "gather", "equation"), ("gathered", "", "")),
}
