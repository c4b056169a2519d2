"""The one reading of a page: what is shown, its lines, its outline and its menus."""
