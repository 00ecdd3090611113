# From the repository's root: docker build -f deploy/Dockerfile -t claimcourt .
# This file has not been built: it was written on a machine with no Docker engine.
FROM python:3.11-slim

# OpenCV, which the OCR uses, needs these two.
RUN apt-get update \
    && apt-get install --yes --no-install-recommends libgl1 libglib2.0-0 \
    && rm -rf /var/lib/apt/lists/*

# The default build of PyTorch brings gigabytes of CUDA. To use the CPU build, pass its index.
ARG PIP_EXTRA_INDEX_URL
COPY . /src
RUN pip install --no-cache-dir "/src[ocr]" \
    && python -m spacy download en_core_web_sm \
    && rm -rf /src

RUN useradd --uid 10001 --create-home claimcourt && install -d -m 700 -o claimcourt /data
USER claimcourt
# The database, the downloaded models and an optional config.toml all live here.
WORKDIR /data
VOLUME /data
ENV CLAIMCOURT_DATA_DIR=/data HF_HOME=/data/models

ENTRYPOINT ["claimcourt"]
CMD ["run"]
