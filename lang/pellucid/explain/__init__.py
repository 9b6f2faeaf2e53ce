"""Questions about a session. Each is answered with records from `reports`, and changes nothing."""
