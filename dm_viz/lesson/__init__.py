"""What a page declares, and how a request becomes a job that the page can run."""
