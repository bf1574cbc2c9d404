"""Turns DXF and WKT plans into a ship file. `plans.import_plans` is the way in."""
