"""What people call things, where the course spells them out or has another word."""

_TABLE = """
aic: akaike;  ancova: analysis of covariance;  big o: o p and o p;  little o: o p and o p
blue: gauss markov;  cdf: distribution function;  cgf: cumulant generating function;  ci: confidence interval
clt: central limit theorem;  cmt: continuous mapping theorem;  crb: cramer rao bound;  crlb: cramer rao bound
df: degrees of freedom;  ecdf: empirical distribution function;  edf: empirical distribution function
glm: generalised linear model;  glrt: likelihood ratio statistic;  gls: generalised least squares
cloglog: link function;  loocv: cross validation;  q value: adjusted p value
icc: intraclass correlation;  irls: reweighted least squares;  iwls: reweighted least squares
km: kaplan meier;  ks: kolmogorov;  lln: law of large numbers;  slln: law of large numbers;  wlln: law of large numbers
lmm: linear mixed model;  logrank: log rank;  lr test: likelihood ratio statistic;  lrt: likelihood ratio statistic
mcmc: markov chain monte carlo;  mgf: moment generating function;  mlr: monotone likelihood ratio
mse: mean squared error;  np: neyman pearson;  ols: least squares;  pdf: density;  ph: proportional hazards
pstar: p formula;  rstar: modified likelihood root;  r star: modified likelihood root;  sd: standard deviation
convergence in distribution: convergence in law;  weak convergence: convergence in law
cox model: proportional hazards;  cox regression: proportional hazards
kolmogorov smirnov: kolmogorov;  mann whitney: rank sum;  pivotal quantity: pivot;  survival function: survivor function
"""

# Both sides are written as a search folds them.
SYNONYMS = {
    said.strip(): meant.strip()
    for said, _, meant in (entry.partition(":") for entry in _TABLE.strip().replace("\n", ";").split(";"))
}
