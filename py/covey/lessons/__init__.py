"""Every point set, step and worked number that the lessons show."""
