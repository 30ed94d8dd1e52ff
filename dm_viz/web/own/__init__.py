"""The learner's own data: uploading, pasting, editing and drawing."""
