-- One row per review and model: the latest score of the current text.

SELECT r.source, r.review_id, s.model, s.model_version, s.score, s.is_sick, s.text_version
FROM core_reviews r
JOIN core_scores s ON s.review_key = r.review_key AND s.text_version = r.text_version
