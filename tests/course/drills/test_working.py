"""Lines as learners type them, and models that are refused."""

import subprocess
import sys

import pytest

from tui_infer.course.answers import Standing, Verdict
from tui_infer.course.drills import ask
from tui_infer.course.drills.model import read_model
from tui_infer.errors import UserError

LETTERS = dict(zip("ATWF?!", Standing, strict=True))  # the answer, true, wrong, follows, not checked, not read
WORKING = [
    ("score", "power", "l = log(theta) + (theta-1) sum(log(y_i)) // dl/dtheta = 1/theta + sum(log y)", "WF"),
    ("score", "power", "L = prod(f(y_i)) // = theta^n prod(y)^(theta-1) // l'(theta) = n/θ + Σ log yᵢ", "TTA"),
    ("score", "power", "S = sum(log y) // U = n/theta + S", "?A"),
    ("score", "power", "U = n/theta + S where S = sum(log y)", "A"),
    ("score", "power", "U // U ∝ n + theta sum(log y) // 1/theta + log(y)", "TT!"),
    ("score", "power", r"\frac{n}{\theta} + \sum_{i=1}^n \log y_i", "A"),
    ("mle", "power", "U = n/theta - sum(log y) // n/theta = sum(log y) // theta_hat = n/sum(log y)", "WFF"),
    ("mle", "power", "U = n/theta - sum(log y) // theta_hat = ybar", "WW"),
    ("mle", "power", "n/theta_hat = -sum(log y) // l'' < 0 // the mle is -1/mean(log y)", "TTA"),
    ("mle", "cauchy", "U = 0 // theta = theta // median(y) // Σ(y - theta)/(1 + (y - theta)^2)", "TTW!"),
    ("mle", "normal-nonnegative", "theta = ybar // theta_hat = ybar if ybar > 0 // ybar", "TTW"),
    (
        "mle",
        "normal-nonnegative",
        "theta_hat = ybar if ybar > 0, 0 otherwise // 0 if ybar < 0; ybar if ybar >= 0",
        "AA",
    ),
    ("mle", "normal-nonnegative", "ybar if ybar > 0 else 1", "W"),
    ("mle", "normal-curved", "theta = (-ybar ± sqrt(ybar^2 + 4 mean(y^2)))/2", "T"),
    ("mle", "uniform", "theta >= max(y) // U < 0 // theta <= max(y) // -n/theta = 0", "TTWW"),
    ("mle", "uniform-location", "(min(y) + max(y))/2 // min(y) + 1/2 // ybar", "AAW"),
    ("mle", "log-odds", "log(sum(y)/(n - sum(y)))", "A"),
    ("log-likelihood", "uniform", "-n log(theta) // theta > max(y)", "TA"),
    ("log-likelihood", "uniform", "L = theta^-n I(theta >= y_(n)) // l = -n log(theta)", "TA"),
    ("log-likelihood", "uniform", "-n log(theta); theta >= ybar", "W"),
    ("log-likelihood", "discrete-uniform", "-n log(theta); theta > max(y) // -n log(theta); theta >= max(y)", "WA"),
    ("log-likelihood", "poisson", "n ybar log(theta) - n theta - sum(log(y_i!)) // log(theta) Σy - n theta + c", "AA"),
    ("log-likelihood", "poisson", "sum(y) log(theta) - n theta; theta > max(y)", "W"),
    ("information", "poisson", "E(ybar) = theta // var(ybar) = theta/n // E(U) = 0 // i = E(j) // = n/theta", "TTTTA"),
    ("information", "poisson", "j = sum(y)/theta // i = n // E(median(y)) = theta // var(U) = n/theta", "WF?A"),
    ("information", "logistic", "0.333 n // 0.3 n", "!W"),
    ("sufficient", "normal-curved", "T1 = sum(y) // T2 = sum(y^2) // (T1, T2) // ybar, s^2 // (T1^2, T2)", "??AAW"),
    ("sufficient", "poisson", "g(T, theta) = theta^sum(y) e^(-n theta) // h(y) = 1/prod(y!) // sum(y)", "??A"),
    ("score", "exponential", "f(y; theta) = theta^n exp(-theta sum(y)) // log f = log(theta) - theta y", "TT"),
    ("mle", "laplace", "y_((n + 1)/2)", "!"),
    ("information", "laplace", "i(U) = n // i(theta_hat) = n", "!T"),
    ("sufficient", "cauchy", "the order statistics // (sum(y), sum(y^2), sum(y^3)) // sorted(abs(y))", "AWW"),
    ("sufficient", "poisson", "ybar^2 // sum(y) + 0 log(min(y)) // sum(log(y))", "A!W"),
    ("jeffreys", "bernoulli", "i ∝ 1/(theta (1 - theta)) // Beta(1/2, 1/2) // Beta(1, 1) // flat", "TAWF"),
    ("other-scale", "poisson", "dl/dpsi = sum(y) - n e^psi // i = n/theta // n theta // i = n e^psi", "TTTA"),
    ("limit-law", "poisson", "E(y) = theta // theta_hat ~ N(theta, theta/n)", "TA"),
    ("moments", "uniform", "E(y) = theta/3 // theta/3 = ybar // theta = 3 ybar", "WFF"),
    ("efficiency", "power", "theta_hat = -n/sum(log(y)) // theta_tilde = ybar/(1 - ybar)", "TT"),
    ("canonical", "poisson", "phi = 2 log(theta) // t = y // t = y/2 // k = e^(phi/2)", "TWTA"),
    ("posterior", "poisson", "posterior ∝ prior L // a' = a + sum(y) // b' = b + n", "TTA"),
]


@pytest.mark.parametrize(("skill", "model", "working", "standings"), WORKING)
def test_each_line_has_its_standing(skill, model, working, standings):
    steps = ask(skill, model).mark(working.replace(" // ", "\n")).steps
    assert [step.standing for step in steps] == [LETTERS[each] for each in standings], [each.why for each in steps]


@pytest.mark.parametrize(
    ("skill", "model", "text", "said"),
    [
        ("log-likelihood", "poisson", "sum(y) log(theta) - theta", "term θ is short of a factor n"),
        ("log-likelihood", "exponential", "theta^n exp(-theta sum(y))", "Take its logarithm"),
        ("score", "power", "n/theta - sum(log(y))", "sign of the term Σ log"),
        ("sufficient", "normal-mean", "ybar^2", "not sufficient: it is the same for the samples"),
        ("sufficient", "poisson", "sorted(y)", "not minimal"),
        ("mle", "normal-nonnegative", "ybar", "outside the range"),
        ("mle", "uniform", "ybar", "make the data impossible"),
        ("information", "poisson", "1/theta", "one observation"),
        ("information", "poisson", "sum(y)/theta^2", "observed information"),
        ("other-scale", "poisson", "n", "squared"),
        ("bound", "exponential", "theta^2/n", "bound for θ"),
        ("limit-law", "exponential", "theta^2/n", "θ̂ itself"),
        ("limit-law", "uniform", "1/theta", "rate"),
        ("moments", "uniform", "ybar", "Solve the equation"),
        ("efficiency", "laplace", "2", "upside down"),
        ("wald", "poisson", "n (ybar - theta0)^2/theta0", "i at θ₀"),
        ("score-test", "poisson", "n (ybar - theta0)/sqrt(n theta0)", "signed root"),
        ("likelihood-ratio", "normal-mean", "n (ybar - theta0)^2/2", "twice"),
        ("jeffreys", "poisson", "1/theta", "square root"),
        ("canonical", "poisson", "log(theta), y, -theta", "sign of k"),
        ("posterior", "poisson", "a + sum(y) - 1, b + n", "out by 1"),
    ],
)
def test_a_mistake_is_named(skill, model, text, said):
    mark = ask(skill, model).mark(text)
    assert mark.verdict is Verdict.WRONG
    assert said in mark.message


@pytest.mark.parametrize(
    ("model", "said"),
    [
        ("2 theta exp(-theta y); y > 0; theta > 0", "integrates to 2, not 1"),
        ("theta (1 - theta)^y; y = 1, 2, ...; 0 < theta < 1", "sums to 0.417"),
        ("exp(-(y - theta)^2/2)/2.5066; y real; theta real", "integrates to 1.00001"),
        ("(1 + theta y)/2; -1 < y < 1; theta > 0", "negative"),
        ("theta/y; y > 1; theta > 0", "could not be integrated"),
        ("theta exp(-theta y); y > 0", "three parts"),
        ("theta k y^(k - 1); 0 < y < 1; theta > 0", "Put a number"),
        ("exp(-y); y > 0; theta > 0", "depends on theta"),
        ("theta exp(-theta y); y > 0; 1 < theta < 0", "more than one value"),
        ("theta; y = 0, 1, 3; theta > 0", "equal steps"),
        ("exp(theta^2 - y); y > theta^2; theta real", "one way"),
        ("poison", "Did you mean 'poisson'"),
        ("__import__('os'); y > 0; theta > 0", "in the density"),
        ("theta+" * 100, "limit is 500"),
    ],
)
def test_a_bad_model_is_refused_with_the_cause(model, said):
    with pytest.raises(UserError, match=said):
        read_model(model)


def test_marking_does_not_import_sympy():
    script = (
        "import sys; from tui_infer.course.drills import ask, pairs; pairs(); assert 'numpy' not in sys.modules;"
        "drill = ask('mle', 'gamma-shape'); drill.prompt, drill.hints, drill.mark('U = 0'), drill.read_back('ybar');"
        "assert 'sympy' not in sys.modules"
    )
    subprocess.run([sys.executable, "-c", script], check=True)
