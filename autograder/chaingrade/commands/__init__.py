"""What each subcommand does. A module is imported only when its command runs."""
