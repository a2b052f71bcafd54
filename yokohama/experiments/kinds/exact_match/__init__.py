"""A match of Kuhn or Leduc whose result is worked out over every hand, rather than measured."""
