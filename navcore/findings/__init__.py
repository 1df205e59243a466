"""The few things that a site owner should hear first."""
