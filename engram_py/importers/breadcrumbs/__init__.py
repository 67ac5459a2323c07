"""Breadcrumbs' `.project-memory/`, as crumb-kit writes it."""
