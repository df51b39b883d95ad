-- Airflow's own records stay apart from the reviews.
CREATE DATABASE airflow;
