"""Files to and from columns of strings. Nothing here knows of tasks."""
