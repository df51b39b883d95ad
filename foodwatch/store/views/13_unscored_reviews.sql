-- One row per review whose text has no score: it waits for the next run or, where `error` is
-- filled, it made a model fail and was set aside until someone gives it a verdict.

SELECT r.source, r.review_id, r.text_version, g.error
FROM core_reviews r
LEFT JOIN core_readings g ON g.review_key = r.review_key AND g.text_version = r.text_version
WHERE g.score IS NULL
  AND EXISTS (
    -- Naming g makes SQLite look at the score first, and so at few texts.
    SELECT 1 FROM core_texts t
    WHERE t.review_key = r.review_key AND t.text_version = coalesce(g.text_version, r.text_version)
      AND t.text IS NOT NULL
  )
  AND (g.error IS NULL OR NOT EXISTS (
    SELECT 1 FROM core_verdicts v
    WHERE v.review_key = r.review_key AND v.text_version = r.text_version
  ))
