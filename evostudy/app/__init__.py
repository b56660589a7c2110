"""The participant page, the dashboard, the command line and deployment."""
