"""The kinds of Spec for a Player, and the base for programs. Other engines are in adapters/."""
