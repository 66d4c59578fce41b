ARG BASE=python:3.13-slim

FROM $BASE AS build
WORKDIR /source
RUN python -m venv /tools && /tools/bin/pip install --no-cache-dir uv
COPY pyproject.toml README.md ./
COPY app app
COPY workers workers
COPY migrations migrations
RUN python -m venv --without-pip /venv \
    && /tools/bin/uv pip install --python /venv --compile-bytecode --link-mode copy .

FROM $BASE
RUN useradd --uid 1000 --create-home ontocarve && install --directory --owner ontocarve /data
COPY --from=build /venv /venv
USER ontocarve
# A container must listen beyond loopback, so it starts only with ONTOCARVE_TOKEN set.
ENV PATH="/venv/bin:$PATH" ONTOCARVE_DATA_DIR=/data ONTOCARVE_HOST=0.0.0.0
VOLUME /data
EXPOSE 8000
HEALTHCHECK --start-period=30s CMD ["python", "-c", "import urllib.request as r; r.urlopen('http://127.0.0.1:8000/readyz')"]
ENTRYPOINT ["ontocarve"]
CMD ["serve"]
