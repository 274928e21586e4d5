import re

import numpy as np
import pytest
from scipy import integrate, optimize, stats

from support.lessons import ask, assert_says, course, feedback, keyed, numbers_in, right, shows
from tui_infer import calculate
from tui_infer.core.survival import kaplan_meier, log_rank
from tui_infer.course.kit import dataset

LESSON = "censoring"
DATA = dataset("leukaemia")
WEEKS, RELAPSED, ARM = DATA.numbers("weeks"), DATA.numbers("relapsed") == 1, DATA.factor("treatment").codes
DRUG = ARM == 0


def listed(text):
    """Times as the lesson writes them."""
    times, marks = zip(*re.findall(r"(\d+)(\+?)", text), strict=True)
    return np.array(times, float), np.array(marks) == "+"


def figures(name, **fields):
    summary = course().lesson(LESSON).experiment(name).run(fields).summary
    return [float(each) for each in re.findall(r"\d+(?:\.\d+)?", summary)]


def test_the_children():
    times, censored = listed(" ".join(re.findall(r"^    .*", course().lesson(LESSON).pages[0].text, re.MULTILINE)))
    assert sorted(zip(times, censored, strict=True)) == sorted(zip(WEEKS[DRUG], ~RELAPSED[DRUG], strict=True))
    assert (censored.sum(), censored[-5:].all(), RELAPSED[~DRUG].all()) == (12, True, True)
    assert_says(LESSON, "after «8.7» weeks", WEEKS[~DRUG].mean())
    assert_says(LESSON, "relapses average «12.1» weeks", times[~censored].mean())
    assert_says(LESSON, "figures average «17.1»", times.mean())
    assert_says(LESSON, "«9» relapses in «359» weeks", 9, times.sum())
    assert_says(LESSON, "at «39.9» weeks", times.sum() / 9)


def test_the_curve():
    curve = kaplan_meier(WEEKS[DRUG], ~RELAPSED[DRUG])
    at_risk, estimate, se, lower, upper = curve.at([6, 7, 10], 0.95)
    assert (estimate[2], se[2]) == pytest.approx((0.752941, 0.096350), abs=1e-6)
    rows = ("«21» | 3 | 18/21 = «0.857» | «0.0079»", "«17» | 1 | × 16/17 = «0.807» | «0.0116»")
    for k, row in enumerate([*rows, "«15» | 1 | × 14/15 = «0.753» | «0.0164»"]):
        assert_says(LESSON, row, at_risk[k], estimate[k], (se[k] / estimate[k]) ** 2)
    assert_says(LESSON, "standard error «0.096»", se[2])
    assert_says(LESSON, "they are «0.50» and «0.89»", lower[2], upper[2])


def test_the_log_rank_test():
    test = log_rank(WEEKS, RELAPSED, ARM)
    assert test.statistic == pytest.approx(16.79294, abs=1e-5)
    assert_says(LESSON, "«19.25» were expected, with variance «6.257»", test.expected[0], test.covariance[0, 0])
    assert_says(LESSON, "Z² = «16.79», and p = «0.00004»", test.statistic, stats.chi2.sf(test.statistic, 1))
    paired = calculate("survival", data="leukaemia", formula="weeks ~ treatment", status="relapsed", strata="pair")
    assert_says(
        LESSON, "Z² = «10.71» and p = «0.001»", *(paired.values[f"logrank_{x}"] for x in ("statistic", "p_value"))
    )


def test_the_experiments():
    medians = [figures("three-ways", method=method)[-1] for method in ("drop", "keep", "model")]
    assert medians == pytest.approx([5, 5, 10], rel=0.2)
    high, fair, low = (figures("symptom", link=link)[-1] for link in (0.8, 0, -0.8))
    assert high - 0.08 > fair == pytest.approx(0.5, abs=0.04)
    assert low < 0.42
    assert "Kaplan–Meier" in shows(f"{LESSON}/symptom")


def test_the_derivations():
    def mean_of(function):  # over the hazards of the machines that have lasted until 1.5
        return integrate.quad(lambda z: function(z) * np.exp(-1.5 * z) * stats.expon.pdf(z, scale=2), 0, np.inf)[0]

    assert keyed(f"{LESSON}/frailty", m=2, t=1.5) == pytest.approx(mean_of(lambda z: z) / mean_of(lambda z: 1))
    failed, running = np.array([1.0, 2.5]), np.array([2.0, 3.0])

    def loss(theta):
        law = stats.rayleigh(scale=theta**-0.5)
        return -law.logpdf(failed).sum() - law.logsf(running).sum()

    assert optimize.minimize_scalar(loss, bounds=(0.01, 5)).x == pytest.approx(2 * 2 / (7.25 + 13), rel=1e-3)
    assert right(f"{LESSON}/wearing", "l = d log(theta) - theta sum(y_i^2)/2\ntheta_hat = 2d/sum(y_i^2)")


@pytest.mark.filterwarnings("ignore:The confidence interval is undefined")
@pytest.mark.parametrize("seed", range(8))
def test_the_numbers_against_scipy(seed):
    n, stop, d, total, _ = numbers_in(f"{LESSON}/pumps", seed)
    blanks = ask(f"{LESSON}/pumps", seed).blanks
    data = stats.CensoredData(np.full(int(d), total / d), right=np.full(int(n - d), stop))
    assert blanks["mean"].answer == pytest.approx(stats.expon.fit(data, floc=0)[1], rel=1e-4)
    assert "as failures" in blanks["mean"].mark(str((total + (n - d) * stop) / n)).message

    question = ask(f"{LESSON}/by-hand", seed)
    sample = stats.CensoredData.right_censored(*listed(re.search(r"censored: (.*?)\. ", question.prompt)[1]))
    curve, t = stats.ecdf(sample).sf, numbers_in(f"{LESSON}/by-hand", seed)[-1]
    se = (curve.confidence_interval(0.2).high.evaluate(t) - curve.evaluate(t)) / stats.norm.ppf(0.6)
    assert [blank.answer for blank in question.blanks.values()] == pytest.approx([float(curve.evaluate(t)), se])

    question = ask(f"{LESSON}/log-rank", seed)
    groups = re.search(r"times (.*), and group B has (.*), with", question.prompt).groups()
    test = stats.logrank(*(stats.CensoredData.right_censored(*listed(each)) for each in groups))
    assert question.blanks["Z²"].answer == pytest.approx(test.statistic**2)


def test_censored_times_taken_as_failures_are_named():
    assert "as failures" in feedback(f"{LESSON}/wearing", "2n/sum(y_i^2)")
