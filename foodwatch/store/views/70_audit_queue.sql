-- One row per sampled review that awaits a verdict. The order is random, and nothing here tells
-- the score. A review leaves if it is edited first, or if it was sampled only for a candidate that
-- a newer one has replaced.

SELECT r.source, r.review_id, r.business_id, r.business_name, r.posted_at, r.rating, r.url, t.text,
       r.text_version, d.drawn_at,
       row_number() OVER (ORDER BY d.shuffle, d.review_key) AS audit_position
FROM (
  SELECT m.review_key, m.text_version, m.shuffle, min(s.drawn_at) AS drawn_at
  FROM core_audit_members m
  JOIN core_audit_strata s ON s.stratum_id = m.stratum_id
  WHERE m.is_drawn
    AND (s.candidate_id IS NULL OR s.candidate_id = (SELECT max(candidate_id) FROM core_candidates))
    AND NOT EXISTS (
      SELECT 1 FROM core_verdicts v
      WHERE v.review_key = m.review_key AND v.text_version = m.text_version
    )
  GROUP BY m.review_key, m.text_version, m.shuffle
) d
JOIN core_reviews r ON r.review_key = d.review_key AND r.text_version = d.text_version
JOIN core_texts t ON t.review_key = d.review_key AND t.text_version = d.text_version
