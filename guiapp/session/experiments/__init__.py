"""The settings, trials and verdicts that the Bounds and Capacity pages share."""
