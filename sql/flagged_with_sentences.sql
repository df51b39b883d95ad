-- Every flagged review with its Sick sentences, newest first.
SELECT f.posted_at, f.business_name, f.score, s.position, s.text AS sick_sentence,
       f.source, f.review_id
FROM flagged_reviews f
JOIN sick_sentences s ON s.source = f.source AND s.review_id = f.review_id
ORDER BY f.posted_at DESC NULLS LAST, f.source, f.review_id, s.position;
