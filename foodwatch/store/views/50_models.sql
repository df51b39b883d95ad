-- One row per model version.

SELECT model, model_version, threshold,
       coalesce(model_version = (SELECT champion_version FROM core_state), FALSE) AS is_champion,
       trained_at, origin, parent_version, registered_at
FROM core_model_versions
