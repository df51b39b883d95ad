-- The champion's latest figures on each set of labels, with 95% intervals.
SELECT x.label_set, x.level, x.metric, x.value, x.ci_low, x.ci_high, x.n, x.note
FROM model_metrics x
JOIN models m ON m.model_version = x.model_version AND m.is_champion
WHERE x.evaluation_id = (
  SELECT max(evaluation_id) FROM model_metrics
  WHERE label_set = x.label_set AND model_version = x.model_version
)
ORDER BY x.label_set, x.level, x.metric;
