-- One row per evaluation, model version, level and metric.

SELECT e.evaluation_id, e.label_set, m.model, x.model_version, m.threshold, x.level, x.metric,
       x.value, x.ci_low, x.ci_high, x.n, x.note, e.evaluated_at
FROM core_metrics x
JOIN core_evaluations e ON e.evaluation_id = x.evaluation_id
JOIN core_model_versions m ON m.model_version = x.model_version
