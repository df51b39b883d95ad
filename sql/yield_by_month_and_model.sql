-- What came of the queued flags that were judged, by month and model version.
-- People judge the likeliest first, so this is no estimate of precision: see model_metrics.
WITH judged AS (
  SELECT source, review_id, model_version, substr(CAST(decided_at AS TEXT), 1, 7) AS month
  FROM verdicts
  WHERE verdict_id IN (
    SELECT min(verdict_id) FROM verdicts WHERE priority IS NOT NULL GROUP BY source, review_id
  )
)
SELECT j.month, m.model, j.model_version, count(*) AS n_judged,
       count(*) FILTER (WHERE v.is_sick) AS n_sick,
       count(*) FILTER (WHERE v.is_interviewed) AS n_interviewed,
       count(*) FILTER (WHERE v.is_inspected) AS n_inspected,
       count(DISTINCT v.outbreak_id) AS n_outbreaks
FROM judged j
JOIN latest_verdicts v ON v.source = j.source AND v.review_id = j.review_id
JOIN models m ON m.model_version = j.model_version
GROUP BY j.month, m.model, j.model_version
ORDER BY j.month DESC, m.model;
