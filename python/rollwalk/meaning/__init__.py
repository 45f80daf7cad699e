"""What things are, where they are, and who has seen them: for planners and language models."""
