"""Course platforms: their rosters, downloads and import files."""
