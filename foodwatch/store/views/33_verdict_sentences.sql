-- One row per Sick sentence of a verdict that corrected the highlights.

SELECT r.source, r.review_id, v.verdict_id, v.text_version, s.start_char, s.end_char,
       substr(t.text, s.start_char + 1, s.end_char - s.start_char) AS text
FROM core_verdict_sentences s
JOIN core_verdicts v ON v.verdict_id = s.verdict_id
JOIN core_reviews r ON r.review_key = v.review_key
JOIN core_texts t ON t.review_key = v.review_key AND t.text_version = v.text_version
