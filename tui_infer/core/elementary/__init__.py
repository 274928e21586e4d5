"""Inference with exact answers: normal means, a proportion and a rate."""
