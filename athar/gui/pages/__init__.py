"""These modules list, show and arrange a project's pages."""
