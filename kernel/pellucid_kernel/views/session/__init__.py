"""What a session holds, and what a name stands for."""
