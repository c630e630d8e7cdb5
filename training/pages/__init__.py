"""What is learned about whole pages."""
