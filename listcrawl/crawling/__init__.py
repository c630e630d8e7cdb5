"""What the spiders, middlewares and pipelines share. Nothing here is public."""
