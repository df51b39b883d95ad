-- One row per review that has a verdict: the one that counts.

SELECT * FROM verdicts
WHERE verdict_id IN (SELECT max(verdict_id) FROM core_verdicts GROUP BY review_key)
