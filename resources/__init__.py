"""Lessons, data sets, styles and templates, installed as the package `guiapp_resources`."""
