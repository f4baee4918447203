"""The window: views, item models and background jobs. Nothing else imports Qt."""
