"""A match: bots play each deal from every seat, with purses restored after each hand."""
