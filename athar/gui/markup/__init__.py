"""These modules draw and edit editorial markup."""
