"""Runs as files that need no server: a player, a worked solution for paper or Markdown, and a whole static site."""
