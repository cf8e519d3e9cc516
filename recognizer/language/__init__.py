"""These modules estimate and query character language models, and mix them with a project's own words."""
