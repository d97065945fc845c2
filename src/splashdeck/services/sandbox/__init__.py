"""What workers, setup and checks are confined to."""
