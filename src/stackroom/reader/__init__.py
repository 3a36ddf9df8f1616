"""The reading step: a model reads laid-out evidence, and code checks and computes."""
