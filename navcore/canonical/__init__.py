"""Canonical behaviors: the few sessions that best stand for all."""
