-- What awaits a verdict, most urgent first.
SELECT queue_position, priority, reasons, business_name, posted_at, sick_text, source, review_id
FROM triage_queue
ORDER BY queue_position;
