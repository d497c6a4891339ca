"""What the app knows and how keys change it, with no drawing and no Textual."""
