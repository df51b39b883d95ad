-- One row per source that has sent a file. `is_late` goes by the clock, so it turns true even if
-- the daily job has stopped.

WITH stored AS (
  SELECT source, count(*) AS n FROM core_reviews GROUP BY source
), not_english AS (
  SELECT source, count(*) AS n FROM core_reviews
  WHERE (review_key, text_version) IN (
    SELECT review_key, text_version FROM core_texts WHERE language <> 'en'
  )
  GROUP BY source
), unscored AS MATERIALIZED (
  -- Or SQLite visits every review in order of source, all over the file.
  SELECT source, error FROM unscored_reviews
), backlog AS (
  SELECT source, count(*) - count(error) AS n_unscored, count(error) AS n_set_aside
  FROM unscored GROUP BY source
)
SELECT s.source, s.first_seen_at, s.last_arrived_at, s.due_at, s.last_rows, s.usual_rows,
       coalesce(s.due_at < {utc_now}, FALSE) AS is_late, s.last_rows = 0 AS is_empty, s.is_small,
       coalesce(stored.n, 0) AS n_reviews, coalesce(backlog.n_unscored, 0) AS n_unscored,
       coalesce(backlog.n_set_aside, 0) AS n_set_aside,
       coalesce(not_english.n, 0) AS n_not_english
FROM core_sources s
LEFT JOIN stored ON stored.source = s.source
LEFT JOIN not_english ON not_english.source = s.source
LEFT JOIN backlog ON backlog.source = s.source
