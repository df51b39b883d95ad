-- A role for analysts and dashboards that sees the views and nothing else.
-- Run it in foodwatch's database, and again after an upgrade, which may add views. Then:
--   CREATE ROLE dashboard LOGIN PASSWORD '...' IN ROLE foodwatch_reader;
DO $$
DECLARE
  view_name text;
BEGIN
  IF NOT EXISTS (SELECT FROM pg_roles WHERE rolname = 'foodwatch_reader') THEN
    CREATE ROLE foodwatch_reader NOLOGIN;
  END IF;
  EXECUTE format('GRANT USAGE ON SCHEMA %I TO foodwatch_reader', current_schema());
  FOR view_name IN
    SELECT viewname FROM pg_views
    WHERE schemaname = current_schema() AND viewname <> 'rejected_rows'
      AND obj_description(format('%I.%I', schemaname, viewname)::regclass) LIKE 'foodwatch: %'
  LOOP
    EXECUTE format('GRANT SELECT ON %I TO foodwatch_reader', view_name);
  END LOOP;
END $$;

-- Not `raw`, which may hold a reviewer's name.
GRANT SELECT (path, line, reason, read_at, file_id) ON rejected_rows TO foodwatch_reader;
