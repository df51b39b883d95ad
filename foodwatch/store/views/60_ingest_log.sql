-- One row per file read. Nothing is kept from a file that is not `loaded`, so its counts are 0.
-- Where a file mixes sources, `source` is the commonest.

SELECT source, path, sha256, read_at, status, rows_read, rows_new, rows_changed, rows_unchanged,
       rows_rejected, error, as_of, file_id
FROM core_files
