"""Next-page predictors, and how they are evaluated."""
