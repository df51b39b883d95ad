-- Did every source arrive each day? The last 30 days; a day with no file shows 0.
WITH days AS (SELECT day FROM calendar ORDER BY day DESC LIMIT 30),
sources AS (SELECT source, min(day) AS first_day FROM source_arrivals GROUP BY source)
SELECT d.day, s.source, count(a.file_id) AS n_files, coalesce(sum(a.rows_read), 0) AS n_rows
FROM sources s
JOIN days d ON d.day >= s.first_day
LEFT JOIN source_arrivals a ON a.source = s.source AND a.day = d.day
GROUP BY d.day, s.source
ORDER BY d.day DESC, s.source;
