# One image for Airflow's parts, the workers and the triage pages.
FROM python:3.11.13-slim-bookworm

# PyTorch's default build for Linux carries several GB of CUDA. Its site names an index of
# CPU-only builds; give that here for a smaller image.
ARG TORCH_INDEX_URL

WORKDIR /opt/foodwatch
COPY constraints.txt ./
RUN pip install --no-cache-dir --constraint constraints.txt \
    ${TORCH_INDEX_URL:+--index-url "$TORCH_INDEX_URL"} torch
COPY pyproject.toml README.md ./
COPY foodwatch foodwatch
RUN pip install --no-cache-dir --constraint constraints.txt '.[celery,s3,web]' && rm -r foodwatch
COPY dags dags
COPY deploy deploy

RUN useradd --create-home --uid 50000 foodwatch \
    && install --directory --owner foodwatch /opt/airflow
USER foodwatch
ENV AIRFLOW_HOME=/opt/airflow AIRFLOW__CORE__DAGS_FOLDER=/opt/foodwatch/dags
CMD ["foodwatch", "--help"]
