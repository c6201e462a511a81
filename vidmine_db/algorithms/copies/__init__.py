"""Bucket mining: from inverted lists to the pairs of keyframes that are worth verifying."""
