"""Best estimators, risks, best tests and the delta method. The answers are the textbooks', or from pencil and paper."""

import pytest

from tui_infer.course.answers import Standing, Verdict
from tui_infer.course.drills import ask
from tui_infer.course.drills.drill import DoesNotApply

LETTERS = dict(zip("ATWF?!", Standing, strict=True))  # the answer, true, wrong, follows, not checked, not read
WORKING = [
    ("unbiased", "exponential", 0, "T = sum(y) // E(1/T) = theta/(n-1) // delta = (n-1)/T", "?TA"),
    ("unbiased", "exponential", 0, "theta_hat = 1/ybar // theta_hat = (n-1)/sum(y) // UMVUE = (n-2)/sum(y)", "TAW"),
    ("unbiased", "bernoulli", 2, "sum((y - ybar)^2)/(n-1) // ybar (1 - ybar) // n ybar (1 - ybar)/(n - 1)", "AWA"),
    ("unbiased", "poisson", 0, "sum((y - ybar)^2)/(n-1) // E(ybar^2) = theta^2 + theta/n // ybar", "WTA"),
    ("unbiased", "poisson", 2, "e^(-ybar) // ((n-1)/n)^sum(y)", "WA"),
    ("unbiased", "uniform", 0, "E(max(y)) = n theta/(n+1) // max(y) + min(y) // (1 + 1/n) y_(n)", "TWA"),
    ("unbiased", "normal-sd", 0, "sqrt(mean(y^2)) // sqrt(sum(y^2)/2) gamma(n/2)/gamma((n+1)/2)", "WA"),
    ("unbiased", "normal-mean", 1, "ybar^2 - 1/n // max(0, ybar^2 - 1/n)", "AW"),
    ("bayes-rule", "poisson", 0, "theta | y ~ Gamma(a + sum(y), b + n) // E[theta | y] = (a + n ybar)/(b + n)", "TA"),
    ("bayes-rule", "poisson", 0, "a' = a + sum(y), b' = b + 1 // delta = (a + sum(y))/(b + 1)", "WF"),
    ("bayes-rule", "poisson", 1, "E(theta|y) = (a + sum(y))/(b + n) // var(theta|y) = a'/b'^2 // (a'-1)/b'", "TTT"),
    ("bayes-rule", "uniform", 0, "m = max(b, max(y)) // (a+n) m/(a+n-1) // (a+n) max(y)/(a+n-1)", "?AW"),
    ("risk", "poisson", 0, "E(delta) = c theta // E((c ybar - theta)^2) = c^2 theta/n + (c-1)^2 theta^2", "TA"),
    ("risk", "poisson", 0, "bias = c theta // MSE = c^2 theta/n + c^2 theta^2", "WF"),
    ("risk", "bernoulli", 3, "R(theta, delta) = b^2/n + (a + (b-1) theta)^2/(theta (1 - theta))", "A"),
    ("risk", "uniform", 0, "E(T^2) = n theta^2/(n+2) // theta^2 (c^2 n/(n+2) - 2 c n/(n+1) + 1)", "TA"),
    ("risk", "shifted-exponential", 4, "bias = (c - 1) theta + c", "T"),
    ("best-test", "exponential", 0, "reject H0 if 1/ybar > k // ybar is small // sum(y^2) < c // sum(y)", "AAW!"),
    ("best-test", "exponential", 0, "L(theta1)/L(theta0) > k // (theta0 - theta1) sum(y) > log(k) // c > ybar", "TTA"),
    ("best-test", "exponential", 1, "T = sum(y), so reject when T > c' // large values of ybar", "AA"),
    ("best-test", "normal-mean", 0, "sqrt(n)(ybar - theta0) > z_alpha // (ybar - theta0)^2 > c", "AW"),
    ("best-test", "normal-mean", 0, "ybar > theta0 + 1.645/sqrt(n) // median(y) > c // max(ybar, 0) > c", "AW!"),
    ("best-test", "bernoulli", 1, "n - sum(y) > c // sum(y) + y_1/10 < c", "AW"),
    ("best-test", "uniform", 0, "theta >= max(y) // max(y) > theta0 (1 - alpha)^(1/n) // ybar > c", "TAW"),
    ("best-test", "cauchy", 0, "prod((1 + (y - theta0)^2)/(1 + (y - theta1)^2)) > c // ybar > c", "AW"),
    ("best-test", "laplace", 0, "sum(abs(y - theta0) - abs(y - theta1)) > c // median(y) > c", "AW"),
    ("delta-method", "exponential", 1, "m = 1/theta // g'(m) = -theta^2 // 1/ybar ~ N(theta, theta^2/n)", "TTA"),
    ("delta-method", "exponential", 1, "sqrt(n)(1/ybar - theta) -> N(0, theta^2) // N(1/theta, theta^2/n)", "AW"),
    ("delta-method", "exponential", 1, "m = theta // v = 1/theta^6", "WF"),
    ("delta-method", "cauchy", 0, "i = n/2 // v = 8 theta^2", "TA"),
]


@pytest.mark.parametrize(("skill", "model", "seed", "working", "standings"), WORKING)
def test_each_line_has_its_standing(skill, model, seed, working, standings):
    steps = ask(skill, model, seed).mark(working.replace(" // ", "\n")).steps
    assert [step.standing for step in steps] == [LETTERS[each] for each in standings], [each.why for each in steps]


@pytest.mark.parametrize(
    ("skill", "model", "seed", "text", "said"),
    [
        ("unbiased", "exponential", 0, "1/ybar", "maximum likelihood estimate, which is biased"),
        ("unbiased", "uniform", 0, "2 ybar", "unbiased, but not the best"),
        ("unbiased", "uniform", 0, "2 median(y)", "not a function of the complete"),
        ("bayes-rule", "poisson", 1, "(a + sum(y))/(b + n)", "posterior mean"),
        ("bayes-rule", "poisson", 0, "(a + sum(y) - 1)/(b + n)", "posterior mode"),
        ("bayes-rule", "poisson", 0, "a/b", "before the data"),
        ("risk", "poisson", 0, "c^2 theta/n", "Add the squared bias"),
        ("risk", "poisson", 0, "c theta/n + (c-1)^2 theta^2", "c must be squared"),
        ("risk", "poisson", 2, "c^2 theta/n + (c-1)^2 theta^2", "divides it by θ²"),
        ("best-test", "exponential", 0, "sum(y) > c", "direction"),
        ("delta-method", "poisson", 2, "sqrt(theta)/2", "squared"),
        ("delta-method", "exponential", 3, "4", "Take it at m"),
    ],
)
def test_a_mistake_is_named(skill, model, seed, text, said):
    mark = ask(skill, model, seed).mark(text)
    assert mark.verdict is Verdict.WRONG
    assert said in mark.message


@pytest.mark.parametrize(
    "model",
    [
        "1/theta; 0 < y < theta; theta > 1",  # max(y) is not complete, and the usual estimator is not the best
        "uniform-doubling",
        "normal-curved",
    ],
)
def test_no_best_unbiased_estimator_is_claimed_without_a_complete_statistic(model):
    with pytest.raises(DoesNotApply, match="complete"):
        ask("unbiased", model)
