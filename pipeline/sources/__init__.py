"""Outside sources: one file for each service, and the guarded reading of users' links."""
