"""Mixed models, against lmerTest 3.1, the balanced closed forms and the likelihood written out in full matrices."""

import numpy as np
import pytest
from scipy import optimize, stats

from tui_infer import UserError, calculate
from tui_infer.inputs.sources import read_table

_TABLE, _ROW = read_table("sleep_deprivation"), np.arange(180)
SLEEP = {name: _TABLE.numbers(name) for name in ("reaction", "days", "subject")}
SLEEP |= {"arm": np.array(list("abc"))[(_ROW**2 + _ROW // 7) % 3], "noise": _ROW**2 * 37 % 101, "row": _ROW}
RAGGED = {name: column[_ROW % 10 < 3 + _ROW // 10 * 5 % 8] for name, column in SLEEP.items()}
SLOPES = "reaction ~ days + (days | subject)"

# The log likelihood; whether singular; the sds; days' estimate, se and df; F and its df for the last and first terms.
LMERTEST = [
    ("reaction ~ days + arm + (days | subject)", "reml", -519.880301, False,
     (26.883, 7.29375, 17.5942), (10.2044, 2.06838, 11.1789), (1.18641, 86.796, 24.3393, 11.1789)),
    ("reaction ~ days + arm + (days | subject)", "ml", -529.140603, False,
     (25.9447, 6.91766, 17.4173), (10.175, 1.98101, 11.7351), (1.25047, 89.1267, 26.3814, 11.7351)),
    ("reaction ~ days + (days || subject)", "reml", -525.974809, False,
     (26.3025, 7.50848, 17.5683), (10.2534, 2.11125, 13.2417), (23.5861, 13.2417, 23.5861, 13.2417)),
    ("reaction ~ days + (0 + days | subject)", "reml", -544.444703, False,
     (9.41595, 24.0595), (9.41161, 2.68058, 20.4458), (12.3273, 20.4458, 12.3273, 20.4458)),
    ("reaction ~ days + (days + noise | subject)", "reml", -525.706180, True,
     (28.7487, 7.74153, 0.0436067, 17.4162), (10.0798, 2.15483, 11.2803), (21.8817, 11.2803, 21.8817, 11.2803)),
    ("noise ~ days + (days | subject)", "reml", -549.833158, True,
     (5.97339, 0.27232, 29.235), (2.46967, 1.16818, 53.3862), (4.46944, 53.3862, 4.46944, 53.3862)),
    ("reaction ~ days * arm + (1 | subject)", "reml", -530.111200, False,
     (29.8637, 23.0516), (8.39257, 1.51704, 96.0513), (1.22513, 95.917, 104.236, 96.7255)),
]  # fmt: skip


def column(report, table, key):
    return np.array([row[key] for row in report.tables[table].values()])


def codes(report):
    return [each["code"] for each in report.warnings]


def restricted_deviance(y, x, z, g, covariance, sigma):
    v = (g[:, None] == g) * (z @ covariance @ z.T) + sigma**2 * np.eye(len(y))
    w = np.linalg.inv(v)
    r = y - x @ np.linalg.solve(x.T @ w @ x, x.T @ w @ y)
    determinants = np.linalg.slogdet(v)[1] + np.linalg.slogdet(x.T @ w @ x)[1]
    return determinants + r @ w @ r + (len(y) - x.shape[1]) * np.log(2 * np.pi)


@pytest.mark.parametrize(("formula", "method", "loglik", "singular", "sd", "days", "tests"), LMERTEST)
def test_unbalanced_groups_agree_with_lmertest(formula, method, loglik, singular, sd, days, tests):
    report = calculate("mixed", data=RAGGED, formula=formula, method=method)
    terms = list(report.tables["terms"].values())
    assert report.values["loglik"] == pytest.approx(loglik, abs=1e-5)
    assert ("boundary" in codes(report)) == singular
    assert column(report, "variances", "sd") == pytest.approx(sd, rel=1e-3, abs=1e-5)
    assert [report.tables["coefficients"]["days"][key] for key in ("estimate", "se", "df")] == pytest.approx(days, 1e-3)
    assert [terms[k][key] for k in (-1, 0) for key in ("statistic", "denominator_df")] == pytest.approx(tests, 1e-3)


def test_balanced_groups_have_the_closed_forms():
    y = read_table("dyestuff").numbers("yield").reshape(6, 5)
    between, within = 5 * y.mean(axis=1).var(ddof=1), y.var(axis=1, ddof=1).mean()
    reml, ml = (calculate("mixed", data="dyestuff", formula="yield ~ (1 | batch)", method=m) for m in ("reml", "ml"))
    assert column(reml, "variances", "sd") ** 2 == pytest.approx([(between - within) / 5, within])
    assert column(ml, "variances", "sd") ** 2 == pytest.approx([(between * 5 / 6 - within) / 5, within])
    mean = reml.tables["coefficients"]["Intercept"]
    assert (mean["lower"], mean["upper"]) == pytest.approx(stats.ttest_1samp(y.mean(axis=1), 0).confidence_interval())
    assert column(reml, "effects", "Intercept") == pytest.approx((1 - within / between) * (y.mean(axis=1) - y.mean()))
    assert column(reml, "effect_sd", "Intercept") ** 2 == pytest.approx((1 - within / between) * within / 5)


def test_a_variance_of_zero_is_a_boundary_and_leaves_the_regression():
    report = calculate("mixed", data=SLEEP, formula="days ~ 1 + (1 | subject)")
    row = report.tables["variances"]["subject:Intercept"]
    assert (row["sd"], row["lower"], codes(report)) == (0, 0, ["boundary"])
    assert report.tables["coefficients"]["Intercept"]["se"] == pytest.approx(stats.sem(SLEEP["days"]))


@pytest.mark.parametrize("response", ["reaction", "noise"])
def test_the_profile_falls_by_the_cut_off_at_each_limit(response):
    data = {name: values[:36] for name, values in RAGGED.items()}
    report = calculate("mixed", data=data, formula=f"{response} ~ days + (days | subject)")
    x, sd = np.column_stack([np.ones(36), data["days"]]), column(report, "variances", "sd")

    def rise(p):
        covariance = np.outer(p[:2], p[:2]) * [[1, np.sin(p[3])], [np.sin(p[3]), 1]]
        return (
            restricted_deviance(data[response], x, x, data["subject"], covariance, p[2]) + 2 * report.values["loglik"]
        )

    for key in ("lower", "upper"):
        for j, limit in enumerate(column(report, "variances", key)):
            start = np.delete([*sd + 1, 0], j)
            least = optimize.minimize(lambda p, j=j, at=limit: rise(np.insert(p, j, at)), start, tol=1e-4).fun
            assert least == pytest.approx(3.841459, abs=1e-3) if limit else least < 3.841459


def test_the_higher_of_two_peaks_is_the_estimate():
    y = np.array([9, -3, -1, -4, 14, -12, 24, -1, 3, -5, -4, 10, 21, -15, -6, 11, 7, 3, -7, 40.0])
    g, ones = np.repeat(range(4), [8, 3, 8, 1]), np.ones((20, 1))
    report = calculate("mixed", data={"y": y, "g": g}, formula="y ~ 1 + (1 | g)")
    peaks = [
        optimize.minimize(lambda p: restricted_deviance(y, ones, ones, g, np.array([[p[0] ** 2]]), p[1]), [sd, 12])
        for sd in (0.1, 15)
    ]
    assert peaks[0].fun > peaks[1].fun + 0.5
    assert column(report, "variances", "sd") == pytest.approx(peaks[1].x, 1e-3)
    assert codes(report) == ["multimodal"]


def test_units_origin_and_order_change_only_what_they_must():
    order = np.random.default_rng(0).permutation(len(RAGGED["days"]))
    moved = RAGGED | {"reaction": RAGGED["reaction"] * 1e-80 + 1e-74, "days": RAGGED["days"] * 86400 + 1.7e9}
    plain = calculate("mixed", data=RAGGED, formula=SLOPES)
    other = calculate("mixed", data={name: values[order] for name, values in moved.items()}, formula=SLOPES)
    for table, row in [("coefficients", "days"), ("variances", "subject:days")]:
        for key in ("lower", "upper"):
            assert other.tables[table][row][key] * 86400e80 == pytest.approx(plain.tables[table][row][key])
    assert other.tables["terms"]["days"] == pytest.approx(plain.tables["terms"]["days"])


def test_groups_may_differ_vastly_more_than_their_rows():
    far = SLEEP | {"reaction": SLEEP["reaction"] + 1e7 * SLEEP["subject"]}
    sd = column(calculate("mixed", data=far, formula=SLOPES), "variances", "sd")
    assert sd[1:] == pytest.approx([5.922133, 25.591816], 1e-4)  # lme4's, without the shifts


def test_a_row_that_lacks_a_random_slope_is_left_out_and_counted():
    data = SLEEP | {"names": np.where(_ROW % 17, SLEEP["days"], np.nan)}
    report = calculate("mixed", data=data, formula="reaction ~ 1 + (names | subject)")
    assert (report.values["n"], codes(report)) == (169, ["missing"])


@pytest.mark.parametrize(
    ("terms", "words"),
    [
        ("(1 | subject) + (1 | arm)", "crossed or nested"),
        ("(1 | arm/subject)", "crossed or nested"),
        ("(1 | subject) + (0 + days | subject)", r"x \|\| subject"),
        ("days", "no random term"),
        ("days + 1 | subject", "brackets"),
        ("days * (1 | subject)", "by itself"),
        ("(1 | row)", "one row"),
        ("(1 | subjet)", "Did you mean 'subject'"),
        ("C(subject) + (1 | subject)", "cannot identify"),
        ("(I(subject > 333) | subject)", "cannot identify"),
        ("(C(days) | subject)", "the limit is 6"),
        ("(days + I(2*days) | subject)", "linear combination"),
        ("I(2*reaction) + (1 | subject)", "no maximum"),
    ],
)
def test_a_model_that_cannot_be_fitted_is_refused(terms, words):
    with pytest.raises(UserError, match=words):
        calculate("mixed", data=SLEEP, formula=f"reaction ~ {terms}")


@pytest.mark.parametrize(("where", "words"), [("subject == 308", "at least 2 groups"), ("days < 2", "at least 3 rows")])
def test_too_few_groups_or_rows_are_refused(where, words):
    with pytest.raises(UserError, match=words):
        calculate("mixed", data=SLEEP, formula=SLOPES, where=where)


@pytest.mark.parametrize(("name", "fields"), [("regression", {}), ("glm", {"family": "gamma"})])
def test_a_bar_elsewhere_points_here(name, fields):
    with pytest.raises(UserError, match="calculator mixed"):
        calculate(name, data=SLEEP, formula=SLOPES, **fields)


INTERCEPTS = "reaction ~ days + (1 | subject)"


@pytest.mark.parametrize(
    ("formula", "against", "method", "ours", "theirs", "dfs"),  # lme4's and lm's log likelihoods
    [
        (SLOPES, "reaction ~ 1 + (days | subject)", "reml", -875.969672, -887.737941, [1]),
        (SLOPES, "~ (days | subject)", "ml", -875.969672, -887.737941, [1]),
        (SLOPES, "reaction ~ I(1000*days) + (1 | subject)", "reml", -871.814136, -893.232543, [1, 2]),
        (SLOPES, "reaction ~ days + (days || subject)", "reml", -871.814136, -871.834647, [1]),
        ("reaction ~ days + (days || subject)", INTERCEPTS, "reml", -871.834647, -893.232543, [0, 1]),
        (INTERCEPTS, "reaction ~ days", "reml", -893.232543, -946.831832, [0, 1]),
        (INTERCEPTS, "reaction ~ days", "ml", -897.039322, -950.146528, [0, 1]),
    ],
)
def test_against(formula, against, method, ours, theirs, dfs):
    values = calculate("mixed", data=SLEEP, formula=formula, against=against, method=method).values
    rise = 2 * (ours - theirs)
    assert (values["against_loglik"], values["comparison_statistic"]) == pytest.approx((theirs, rise), abs=1e-5)
    p_value = np.mean([stats.chi2.sf(rise, df) if df else 0 for df in dfs])
    assert values["comparison_p_value"] == pytest.approx(p_value, rel=1e-4, abs=0)


def test_a_variance_of_0_is_no_evidence_against_0():
    data = {"y": [1, 2, 3, 3, 1, 2, 2, 3, 1.1], "g": list("aaabbbccc")}
    assert calculate("mixed", data=data, formula="y ~ (1 | g)", against="y ~ 1").values["comparison_p_value"] == 1


def test_both_models_have_the_same_rows():
    data, against = {**SLEEP, "gaps": np.where(_ROW % 7, SLEEP["noise"], np.nan)}, "reaction ~ gaps + (1 | subject)"
    report = calculate("mixed", data=data, formula=INTERCEPTS, against=against)
    alone = calculate("mixed", data=data, formula=INTERCEPTS, where="not missing(gaps)", method="ml")
    assert report.values["ml_aic"] == pytest.approx(alone.values["aic"]) and "not-nested" in codes(report)


@pytest.mark.parametrize(
    ("against", "cause"),
    [
        ("reaction ~ 1 + (1 | subject)", "one kind at a time"),
        ("reaction ~ days", "loses one effect"),
        ("reaction ~ days + (noise | subject)", "loses one effect"),
        ("reaction ~ days + (days | arm)", "its groups are 'arm'"),
        ("noise ~ days + (days | subject)", "one response"),
    ],
)
def test_comparisons_with_no_known_law_are_refused(against, cause):
    with pytest.raises(UserError, match=f"^against: .*{cause}"):
        calculate("mixed", data=SLEEP, formula=SLOPES, against=against)


def test_derive_gives_lmertests_contrast_and_fiellers_set():
    derive = "day_5 = Intercept + 5*days, grown = exp(day_5/100), doubled = Intercept/days"
    derived = calculate("mixed", data=SLEEP, formula=INTERCEPTS, derive=derive).tables["derived"]
    assert list(derived["day_5"].values()) == pytest.approx([303.741535, 9.058865, 284.63473, 322.84834])
    assert derived["grown"]["upper"] == pytest.approx(np.exp(3.2284834))
    # Balanced lines are a sample of 18 pairs, so at each limit a one-sample t test of a − ψb is just significant.
    ratio = calculate("mixed", data=SLEEP, formula=SLOPES, derive="ratio = Intercept/days").tables["derived"]["ratio"]
    b, a = np.polyfit(np.arange(10), SLEEP["reaction"].reshape(18, 10).T, 1)
    p_values = [stats.ttest_1samp(a - ratio[end] * b, 0).pvalue for end in ("lower", "upper")]
    assert p_values == pytest.approx([0.05, 0.05], rel=1e-4)
