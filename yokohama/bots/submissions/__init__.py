"""Submissions as course sites deliver them: zipped, nested, misnamed, or in a notebook."""
