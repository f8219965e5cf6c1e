"""Takes off what MATLAB, R, Julia and SymPy put around the numbers that they print."""

import re

_PLAIN = (
    (r"\A\d++(?:-element|\*\d++) \w++\{.*:$", ""),  # Julia's `2×2 Matrix{Int64}:`
    (r"(?<=\d)//(?=\d)", "/"),  # Julia's fractions
    (r"\A(?>(?:\[,\d++\] *+)+)$|^ *+\[\d++,\] ++(?=[-\d])", ""),  # R's column and row numbers
    (r"\n *+\[ ++\] *+$", ""),  # SymPy's spacer rows
    (r"(?<=[];]) *+% *+[A-Za-z].*+", ""),  # MATLAB's comments
    (r"(?<=[,; ])\.{3}\n", ""),  # MATLAB's continued lines
    (r"(?<=[])])\.'", "'"),  # MATLAB's plain transpose
    # MATLAB's common factor, on a line of its own, scales every entry below it.
    (r"\A([-+\d.e/]++ *+\*) *+\n(?![\s\S]*[-+] )([\s\S]++)", r"\1(\2)"),
)
_SIGNS = ("{", "//", ",]", "  ]", "%", "...", ".'", "*")  # most answers need no pass at all


def without_printout(text: str) -> str:
    if re.match(r"\[1\] ++-?\d", text):  # R starts each line with the index of its first entry
        return "[" + re.sub(r"(?:\A|\n) *+\[\d++\]", "", text) + "]"
    if any(sign in text for sign in _SIGNS):
        for pattern, plain in _PLAIN:
            text = re.sub(pattern, plain, text, flags=re.MULTILINE)
    return text.strip()
