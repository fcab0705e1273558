"""What `grader grade` writes for a class, and says when it is done."""
