FROM python:3.12-slim

RUN --mount=target=/source pip install --no-cache-dir /source \
 && useradd --uid 10001 --create-home vidmine

# Compiled kernels and jieba's dictionary are cached here, whichever user the container is given.
ENV XDG_CACHE_HOME=/tmp/cache NUMBA_CACHE_DIR=/tmp/cache/numba
USER 10001
CMD ["vidmine", "worker"]
