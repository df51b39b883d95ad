-- One row per MMWR week and source, from the source's first dated review to the last run. A week
-- with no reviews is there too, with a NULL rate. Undated reviews are in no week.

WITH volume AS (
  SELECT source, date(posted_at) AS day, count(*) AS n
  FROM core_reviews WHERE posted_at IS NOT NULL GROUP BY source, date(posted_at)
), flagged AS (
  SELECT source, date(posted_at) AS day, count(*) AS n
  FROM flagged_reviews GROUP BY source, date(posted_at)
), reported AS (
  SELECT source, date(posted_at) AS day, count(*) AS n,
         count(*) FILTER (WHERE is_confirmed) AS n_confirmed
  FROM illness_reports GROUP BY source, date(posted_at)
)
SELECT c.week_start, c.mmwr_year, c.mmwr_week, s.source,
       CAST(coalesce(sum(v.n), 0) AS INTEGER) AS n_reviews,
       CAST(coalesce(sum(f.n), 0) AS INTEGER) AS n_flagged,
       CAST(coalesce(sum(p.n), 0) AS INTEGER) AS n_reports,
       CAST(coalesce(sum(p.n_confirmed), 0) AS INTEGER) AS n_confirmed,
       CAST(1000.0 * coalesce(sum(p.n), 0) / sum(v.n) AS DOUBLE PRECISION) AS reports_per_1000
FROM (SELECT source, min(day) AS first_day FROM volume GROUP BY source) s
JOIN calendar c ON c.day >= s.first_day
LEFT JOIN volume v ON v.source = s.source AND v.day = c.day
LEFT JOIN flagged f ON f.source = s.source AND f.day = c.day
LEFT JOIN reported p ON p.source = s.source AND p.day = c.day
GROUP BY c.week_start, c.mmwr_year, c.mmwr_week, s.source
