"""Homework, and the words of all practice. The grader is in the player."""
