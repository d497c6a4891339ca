"""Where keys and clicks become changes of state, and state becomes a frame."""
