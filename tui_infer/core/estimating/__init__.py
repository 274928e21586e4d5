"""Estimating equations and their sandwich covariances."""
