"""An invented bestiary: seeded traits for sixty dragons, and a portrait drawn from each row."""
