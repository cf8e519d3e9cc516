"""These modules find the gutters in a page's text, and tell verse from columns of prose and from facing pages."""
