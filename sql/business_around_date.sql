-- All reviews of one business from two weeks before a date to two weeks after, flagged or not.
-- Put your own business and date in the first line; these are the demo's.
WITH asked AS (SELECT 'demo' AS source, 'b01' AS business_id, date('2026-09-30') AS day),
earlier AS (SELECT c.day FROM calendar c, asked WHERE c.day <= asked.day ORDER BY 1 DESC LIMIT 15),
later AS (SELECT c.day FROM calendar c, asked WHERE c.day > asked.day ORDER BY 1 LIMIT 14)
SELECT r.posted_at, r.rating, f.review_id IS NOT NULL AS is_flagged, r.text, r.review_id
FROM asked
JOIN reviews r ON r.source = asked.source AND r.business_id = asked.business_id
LEFT JOIN flagged_reviews f ON f.source = r.source AND f.review_id = r.review_id
WHERE date(r.posted_at) IN (SELECT day FROM earlier UNION SELECT day FROM later)
ORDER BY r.posted_at, r.review_id;
