-- One row per review, with its current text.

SELECT r.source, r.review_id, r.business_id, r.business_name, r.address, r.postal_code,
       r.latitude, r.longitude, r.posted_at, r.rating, r.reviewer_id, r.url, t.text, t.language,
       r.text_version, r.first_seen_at, r.updated_at
FROM core_reviews r
JOIN core_texts t ON t.review_key = r.review_key AND t.text_version = r.text_version
