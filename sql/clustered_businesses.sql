-- Which businesses have a cluster, beside how many reviews they get, latest first.
SELECT c.cluster_id, c.business_name, c.n_reviews, c.business_reviews_in_period,
       c.first_posted_at, c.last_posted_at, count(q.review_id) AS awaiting_verdict
FROM business_clusters c
JOIN cluster_reviews r ON r.cluster_id = c.cluster_id
LEFT JOIN triage_queue q ON q.source = r.source AND q.review_id = r.review_id
GROUP BY c.cluster_id, c.business_name, c.n_reviews, c.business_reviews_in_period,
         c.first_posted_at, c.last_posted_at
ORDER BY c.last_posted_at DESC;
