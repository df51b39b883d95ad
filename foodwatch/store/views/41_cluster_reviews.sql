-- One row per review in a cluster.

SELECT m.cluster_id, r.source, r.review_id, r.posted_at
FROM core_cluster_members m
JOIN core_reviews r ON r.review_key = m.review_key
