-- Reports per 1,000 reviews, by MMWR week and postal code. Small counts make wild rates.
SELECT c.mmwr_year, c.mmwr_week, r.postal_code, count(*) AS n_reviews,
       count(p.review_id) AS n_reports,
       round(1000.0 * count(p.review_id) / count(*), 1) AS reports_per_1000
FROM reviews r
JOIN calendar c ON c.day = date(r.posted_at)
LEFT JOIN illness_reports p ON p.source = r.source AND p.review_id = r.review_id
GROUP BY c.mmwr_year, c.mmwr_week, r.postal_code
ORDER BY c.mmwr_year DESC, c.mmwr_week DESC, r.postal_code NULLS LAST;
