"""Records for other systems: a table for a spreadsheet, and xAPI statements for a file or a learning record store."""
