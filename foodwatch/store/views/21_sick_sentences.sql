-- One row per highlighted sentence of a flagged review.

SELECT r.source, r.review_id, h.position, h.start_char, h.end_char,
       substr(t.text, h.start_char + 1, h.end_char - h.start_char) AS text, h.score
FROM core_highlights h
JOIN core_flags f ON f.review_key = h.review_key AND f.text_version = h.text_version
JOIN core_reviews r ON r.review_key = h.review_key AND r.text_version = h.text_version
JOIN core_texts t ON t.review_key = h.review_key AND t.text_version = h.text_version
WHERE f.flagged_at IS NOT NULL AND NOT f.is_withdrawn
