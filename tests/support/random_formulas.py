"""Seeded random formulas in x, y and mu, each as Python and as a learner might rewrite it."""

RANGES = {"x": (0.5, 2), "y": (0.5, 2), "mu": (0.5, 2)}
_SPELLINGS = {"x": ["x", "X"], "y": ["y"], "mu": ["mu", "μ", "MU"], "2": ["2", "2.0", "√4"], "3": ["3", "300%"]}
# Each keeps its arguments positive. Every later form is an identity for the first.
_FORMS = [
    ("({a} + {b})", "[{b}+{a}]", "({a} − −{b})", "({a}(1 + {b}/{a}))"),
    ("({a} * {b})", "({b}·{a})", "(({a})({b}))", "exp(ln({a}) + ln({b}))", "((({a}+{b})² - ({a}-{b})^2)/4)"),
    ("({a} / {b})", "({a} × ({b})⁻¹)", "(1/({b} ÷ {a}))"),
    ("sqrt({a})", "(({a})^½)", "({a}/√({a}))", "(({a})**0.5)"),
    ("log(1 + {a})", "log1p({a})", "(-LN(1/({a} + 1)))", "(log10(1 + {a}) log(10))"),
    ("exp(-1/(1 + {a}))", "(1/e^(1/(1 + {a})))"),
    ("(1/(1 + exp(-{a})))", "expit({a})", "((1 + tanh({a}/2))/2)"),
]


def random_formula(rng, depth=3):
    """The pair (plain, rewritten), from a random.Random."""
    if depth == 0:
        plain = rng.choice(list(_SPELLINGS))
        return plain, f"({rng.choice(_SPELLINGS[plain])})"
    forms = rng.choice(_FORMS)
    a, b = random_formula(rng, depth - 1), random_formula(rng, rng.randrange(depth))
    return forms[0].format(a=a[0], b=b[0]), rng.choice(forms).format(a=a[1], b=b[1])
