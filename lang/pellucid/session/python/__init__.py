"""Where a session meets Python: `@extern`, the `session` of `%%python`, and the bridge of a `@protocol` class."""
