"""The race screen, the lecture screen, and the dialogs that open over them."""
