-- Severe reports of the seven days up to the last run, unless judged Not Sick.
-- An undated review goes by the day it was flagged.
WITH week AS (SELECT day FROM calendar ORDER BY day DESC LIMIT 7)
SELECT f.posted_at, f.business_name, f.sought_care, f.sick_text, p.is_confirmed,
       f.source, f.review_id
FROM flagged_reviews f
JOIN illness_reports p ON p.source = f.source AND p.review_id = f.review_id
WHERE f.is_severe AND date(coalesce(f.posted_at, f.flagged_at)) IN (SELECT day FROM week)
ORDER BY f.posted_at DESC NULLS LAST;
