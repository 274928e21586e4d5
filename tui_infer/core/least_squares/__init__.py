"""Linear and nonlinear least squares, through one basis that does not care about units or origin."""
