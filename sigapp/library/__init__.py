"""Writers, scans, examinations and the audit log, in one SQLite file."""
