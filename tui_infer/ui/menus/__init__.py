"""Screens that are a list to pick from: the course map, search, the glossary and the calculators."""
