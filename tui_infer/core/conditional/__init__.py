"""Exact inference on counts, by conditioning on the statistics that are sufficient for the nuisance parameters."""
