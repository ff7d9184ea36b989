"""From the gradebook's marks to those that count: lateness, extensions, projects and appeals."""
