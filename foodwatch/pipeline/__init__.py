"""The steps, which join the parts of foodwatch to the store. Each is safe to repeat or kill."""
