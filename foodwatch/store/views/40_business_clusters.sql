-- One row per cluster: reports by different reviewers, close in time, at one business.

SELECT c.cluster_id, c.source, c.business_id, c.business_name, c.n_reviews, c.first_posted_at,
       c.last_posted_at, c.detected_at, c.n_reviewers,
       (SELECT count(*) FROM core_reviews r
        WHERE r.source = c.source AND r.business_id = c.business_id
          AND r.posted_at BETWEEN c.first_posted_at AND c.last_posted_at
       ) AS business_reviews_in_period,
       (SELECT count(*) FROM core_reviews r
        WHERE r.source = c.source AND r.business_id = c.business_id
       ) AS business_reviews_total
FROM core_clusters c
