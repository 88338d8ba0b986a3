"""What a change in the page does to the rest of the user's work. The page decides none of it."""
