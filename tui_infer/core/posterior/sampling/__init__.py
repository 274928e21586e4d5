"""A posterior of any number of parameters, by Hamiltonian Monte Carlo.

`target` frees the parameters of their bounds, `peaks` finds where to start, `outskirts` looks where no chain would go,
`hamiltonian` moves the chains, `run` decides when they may be believed, `causes` says why not, and `bridge` gives the
marginal likelihood.
"""
