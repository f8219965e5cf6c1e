"""The TeX commands that stand for one symbol, and the class that decides the space around it."""

import unicodedata
from functools import cache


def _pairs(listing: str) -> dict[str, str]:
    words = listing.split()
    return dict(zip(words[::2], words[1::2], strict=True))


# Where commands share a character, LaTeX output uses the first.
_BY_KIND = {
    "letter": _pairs(
        """alpha α beta β gamma γ delta δ epsilon ϵ varepsilon ε zeta ζ eta η theta θ vartheta ϑ
        iota ι kappa κ lambda λ mu μ nu ν xi ξ pi π varpi ϖ rho ρ varrho ϱ sigma σ varsigma ς tau τ
        upsilon υ phi ϕ varphi φ chi χ psi ψ omega ω ell ℓ imath ı jmath ȷ"""
    ),
    "ord": _pairs(
        r"""Gamma Γ Delta Δ Theta Θ Lambda Λ Xi Ξ Pi Π Sigma Σ Upsilon Υ Phi Φ Psi Ψ Omega Ω
        infty ∞ nabla ∇ partial ∂ top ⊤ intercal ⊤ bot ⊥ dagger † dag † ddagger ‡ prime ′
        emptyset ∅ varnothing ∅ forall ∀ exists ∃ nexists ∄ neg ¬ lnot ¬ angle ∠ triangle △
        square □ Box □ blacksquare ■ checkmark ✓ Re ℜ Im ℑ aleph ℵ hbar ℏ ldots … dots … dotsc …
        cdots ⋯ dotsb ⋯ vdots ⋮ ddots ⋱ backslash \ % % $ $ # # & & _ _"""
    ),
    "bin": _pairs(
        """pm ± mp ∓ times × div ÷ cdot ⋅ ast ∗ star ⋆ circ ∘ bullet ∙ oplus ⊕ ominus ⊖ otimes ⊗
        odot ⊙ cup ∪ cap ∩ setminus ∖ wedge ∧ land ∧ vee ∨ lor ∨ diamond ⋄"""
    ),
    "rel": _pairs(
        """le ≤ leq ≤ ge ≥ geq ≥ leqslant ⩽ geqslant ⩾ ne ≠ neq ≠ ll ≪ gg ≫ approx ≈ sim ∼ simeq ≃
        cong ≅ equiv ≡ propto ∝ doteq ≐ triangleq ≜ prec ≺ preceq ⪯ succ ≻ succeq ⪰ nprec ⊀ nsucc ⊁
        npreceq ⋠ nsucceq ⋡ preccurlyeq ≼ succcurlyeq ≽ nless ≮ ngtr ≯ nleq ≰ ngeq ≱ lesssim ≲
        gtrsim ≳ in ∈ notin ∉ ni ∋ subset ⊂ subseteq ⊆ subsetneq ⊊ nsubseteq ⊈ supset ⊃ supseteq ⊇
        perp ⟂ parallel ∥ nparallel ∦ mid ∣ nmid ∤ to → rightarrow → leftarrow ← gets ←
        leftrightarrow ↔ Rightarrow ⇒ Leftarrow ⇐ Leftrightarrow ⇔ nRightarrow ⇏ Longrightarrow ⟹
        implies ⟹ Longleftarrow ⟸ impliedby ⟸ Longleftrightarrow ⟺ iff ⟺ longrightarrow ⟶
        longleftarrow ⟵ mapsto ↦ longmapsto ⟼ uparrow ↑ downarrow ↓ therefore ∴ lt < gt >"""
    ),
    "open": _pairs("{ { lbrace { lbrack [ langle ⟨ lfloor ⌊ lceil ⌈ lvert | lVert ‖"),
    "close": _pairs("} } rbrace } rbrack ] rangle ⟩ rfloor ⌋ rceil ⌉ rvert | rVert ‖"),
    "bar": _pairs("| ‖ Vert ‖ vert |"),
    "punct": _pairs("colon :"),
    "large": _pairs("sum ∑ prod ∏ int ∫ iint ∬ oint ∮ bigcup ⋃ bigcap ⋂ bigoplus ⨁ bigotimes ⨂"),
}

COMMANDS = {
    f"\\{name}": (kind, symbol)
    for kind, table in _BY_KIND.items()
    for name, symbol in table.items()
}
COMMANDS |= {
    f"\\{name}": ("name", name)
    for name in """arccos arcsin arctan arg cos cosh cot csc deg det dim exp gcd hom ker lg ln log
    Pr sec sin sinh tan tanh""".split()  # noqa: SIM905
}
COMMANDS |= {f"\\{name}": ("limit", name) for name in ("min", "max", "inf", "sup", "lim")}
COMMANDS |= {"\\argmin": ("limit", "arg min"), "\\argmax": ("limit", "arg max")}

CHARACTERS = {symbol: (kind, symbol) for kind, symbol in COMMANDS.values() if len(symbol) == 1}
CHARACTERS |= {
    character: (kind, character)
    for kind, characters in {
        "bin": "+−",
        "rel": "=<>:",
        "open": "([",
        "close": ")]",
        "punct": ",;",
        "ord": './!?@"°',
    }.items()
    for character in characters
}
CHARACTERS |= {"-": ("bin", "−"), "–": ("bin", "−"), "*": ("bin", "∗"), "·": ("bin", "⋅")}

COMMAND_OF = {
    symbol: command for command, (_, symbol) in reversed(COMMANDS.items()) if len(symbol) == 1
}

SPACES = {  # in ems
    f"\\{name}": width
    for name, width in {
        "!": -0.17,
        ",": 0.17,
        ":": 0.22,
        ">": 0.22,
        ";": 0.28,
        " ": 0.33,
        "\n": 0.33,
        "thinspace": 0.17,
        "enspace": 0.5,
        "quad": 1.0,
        "qquad": 2.0,
    }.items()
} | {"~": 0.33}

# For each accent: the combining character, and the one that stands alone.
ACCENTS = {
    "hat": ("\u0302", "ˆ"),
    "widehat": ("\u0302", "ˆ"),
    "tilde": ("\u0303", "˜"),
    "widetilde": ("\u0303", "˜"),
    "bar": ("\u0304", "¯"),
    "dot": ("\u0307", "˙"),
    "ddot": ("\u0308", "¨"),
    "check": ("\u030c", "ˇ"),
    "vec": ("\u20d7", "→"),
}

_PLAIN, _RAISED = (
    "0123456789+−=()abcdefghijklmnoprstuvwxyzTH⊤†′∗∘",
    "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁼⁽⁾ᵃᵇᶜᵈᵉᶠᵍʰⁱʲᵏˡᵐⁿᵒᵖʳˢᵗᵘᵛʷˣʸᶻᵀᴴᵀ†′*°",
)
SUPERSCRIPTS = dict(zip(_PLAIN, _RAISED, strict=True))
SUBSCRIPTS = dict(
    zip("0123456789+−=()aehijklmnoprstuvx", "₀₁₂₃₄₅₆₇₈₉₊₋₌₍₎ₐₑₕᵢⱼₖₗₘₙₒₚᵣₛₜᵤᵥₓ", strict=True)
)

_UNICODE_STYLES = {
    "mathbf": "BOLD",
    "boldsymbol": "BOLD ITALIC",
    "mathbb": "DOUBLE-STRUCK",
    "mathcal": "SCRIPT",
    "mathfrak": "FRAKTUR",
    "mathsf": "SANS-SERIF",
    "mathtt": "MONOSPACE",
}


@cache
def styled(character: str, font: str) -> str:
    """Unicode's own letter for a character in a TeX font, if it has one."""
    style = _UNICODE_STYLES.get(font)
    if style:
        letter = unicodedata.name(character, "").replace("LETTER ", "")
        letter = letter.removeprefix("LATIN ").removeprefix("GREEK ")
        for name in (f"MATHEMATICAL {style} {letter}", f"{style} {letter}"):
            try:
                return unicodedata.lookup(name)
            except KeyError:
                continue
    return character
