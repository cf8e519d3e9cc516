"""Character language models: estimating them, querying them, and mixing them with a project's own words."""
