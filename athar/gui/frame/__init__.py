"""These modules hold what surrounds a project's views: the menus, the top bar and the start screen."""
