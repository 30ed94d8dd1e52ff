"""Link analysis: the lessons."""
