"""A comparison: two versions of a bot play the same opponents on the same deals."""
