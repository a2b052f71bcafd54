"""A stored contest: a tournament that live play writes, and that is only read here."""
