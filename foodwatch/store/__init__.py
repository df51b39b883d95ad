"""The database: schema, migrations, views and every query."""
