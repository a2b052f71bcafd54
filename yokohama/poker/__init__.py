"""The rules of poker. No I/O, clock or actors: chance and moves go in, a record comes out."""
