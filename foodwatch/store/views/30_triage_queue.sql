-- One row per flagged review that awaits a verdict. It stays even if an edit or a new champion
-- removes the flag: `text` is then the current text, and the score and facts are the flag's.

SELECT r.source, r.review_id, r.business_id, r.business_name, r.posted_at, r.rating, r.url, t.text,
       f.score, m.model, f.model_version, f.sick_text, f.flagged_at, f.multiple_score,
       f.is_multiple, f.sought_care, f.onset_hours, f.is_severe, r.text_version,
       q.priority, q.reasons,
       row_number() OVER (ORDER BY q.urgency DESC, r.active_at DESC, r.review_key) AS queue_position,
       q.queued_at, q.text_version AS flagged_text_version
FROM core_queue q
JOIN core_flags f ON f.review_key = q.review_key AND f.text_version = q.text_version
JOIN core_reviews r ON r.review_key = q.review_key
JOIN core_texts t ON t.review_key = r.review_key AND t.text_version = r.text_version
JOIN core_model_versions m ON m.model_version = f.model_version
WHERE q.closed_at IS NULL
