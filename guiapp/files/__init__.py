"""Tables in; saved sessions, points and reports out."""
