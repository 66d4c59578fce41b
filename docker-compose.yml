# One API and two workers on PostgreSQL. Set ONTOCARVE_TOKEN and POSTGRES_PASSWORD, then `docker compose up`.
# Behind a proxy, also set ONTOCARVE_PUBLIC_URL, and point the proxy at ONTOCARVE_PUBLISH (127.0.0.1:8000).
x-ontocarve: &ontocarve
  build: .
  init: true
  restart: unless-stopped
  stop_grace_period: 40s
  environment:
    ONTOCARVE_DATABASE_URL: postgresql://ontocarve@database/ontocarve
    ONTOCARVE_TOKEN: ${ONTOCARVE_TOKEN:?Set ONTOCARVE_TOKEN to a long random string}
    ONTOCARVE_READ_TOKEN: ${ONTOCARVE_READ_TOKEN:-}
    ONTOCARVE_PUBLIC_URL: ${ONTOCARVE_PUBLIC_URL:-}
    ONTOCARVE_CORS_ORIGINS: ${ONTOCARVE_CORS_ORIGINS:-}
    # Apart from the URL, so that it needs no escaping.
    PGPASSWORD: ${POSTGRES_PASSWORD:?Set POSTGRES_PASSWORD to a long random string}
  volumes:
    - data:/data

x-worker: &worker
  <<: *ontocarve
  healthcheck:
    disable: true
  # The API makes the catalogue.
  depends_on:
    api:
      condition: service_healthy

services:
  api:
    <<: *ontocarve
    command: [serve, --workers, "0", --example]
    ports:
      - ${ONTOCARVE_PUBLISH:-127.0.0.1:8000}:8000
    # Not /readyz, which waits for a worker to load the example.
    healthcheck:
      test: [CMD, python, -c, "import urllib.request as r; r.urlopen('http://127.0.0.1:8000/healthz')"]
      interval: 5s
      start_period: 60s
    depends_on:
      database:
        condition: service_healthy

  worker-1:
    <<: *worker
    command: [worker, --id, worker-1]

  worker-2:
    <<: *worker
    command: [worker, --id, worker-2]

  database:
    image: postgres:17
    restart: unless-stopped
    environment:
      POSTGRES_USER: ontocarve
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?Set POSTGRES_PASSWORD to a long random string}
    volumes:
      - database:/var/lib/postgresql/data
    healthcheck:
      test: [CMD, pg_isready, --host, localhost, --username, ontocarve]
      interval: 2s
      retries: 30

volumes:
  data:
  database:
