-- Reviews whose text has changed since their latest verdict, with both texts.
SELECT r.business_name, v.is_sick, v.decided_at, h.text AS text_judged, r.text AS text_now,
       r.source, r.review_id
FROM latest_verdicts v
JOIN reviews r ON r.source = v.source AND r.review_id = v.review_id
JOIN review_history h
  ON h.source = v.source AND h.review_id = v.review_id AND h.text_version = v.text_version
WHERE r.text_version <> v.text_version
ORDER BY r.updated_at DESC;
