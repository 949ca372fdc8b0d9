"""Calendars, periods, and joins by period."""
