"""What the kinds of run that are scored in bb/100 share. It is not a kind itself."""
