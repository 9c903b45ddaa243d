"""The SQLite file itself: connections, transactions, copies and backups."""
