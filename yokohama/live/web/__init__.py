"""The web server: pages, the contest API and the rooms' WebSockets. It keeps nothing of its own."""
