# A database, its migration, workers and the explorer. See docs/operating.md.
name: vidmine

x-vidmine: &vidmine
  build: .
  init: true
  user: "${VIDMINE_USER:-10001:10001}"
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]

x-worker-login: &worker-login
  VIDMINE_DATABASE_URL: postgresql://vidmine_worker@db:5432/vidmine
  PGPASSWORD: ${VIDMINE_WORKER_PASSWORD:?choose a password for the workers}

x-media: &media
  type: bind
  source: ${VIDMINE_MEDIA:?name the folder that holds the videos}
  target: /media
  read_only: true

services:
  db:
    image: postgres:16
    user: postgres
    restart: unless-stopped
    # For a machine with 8 GB.
    command:
      - postgres
      - --shared_buffers=2GB
      - --effective_cache_size=4GB
      - --work_mem=32MB
      - --maintenance_work_mem=256MB
      - --max_wal_size=4GB
      - --random_page_cost=1.1
      - --jit=off
    shm_size: 1gb
    environment:
      POSTGRES_DB: vidmine
      POSTGRES_USER: vidmine_owner
      POSTGRES_PASSWORD: ${VIDMINE_OWNER_PASSWORD:?choose a password for the owner}
      VIDMINE_WORKER_PASSWORD: ${VIDMINE_WORKER_PASSWORD:?choose a password for the workers}
    volumes:
      - database:/var/lib/postgresql/data
      - ./deploy/worker_role.sql:/docker-entrypoint-initdb.d/worker_role.sql:ro
    ports: ["127.0.0.1:5432:5432"]
    healthcheck:
      # Over TCP, which stays closed while the image is still creating the database.
      test: [CMD, pg_isready, --host=127.0.0.1, --username=vidmine_owner, --dbname=vidmine]
      interval: 5s
      timeout: 5s
      retries: 30

  migrate:
    <<: *vidmine
    command: [sh, -c, "vidmine db upgrade && vidmine db grant worker vidmine_worker"]
    restart: "no"
    environment:
      VIDMINE_DATABASE_URL: postgresql://vidmine_owner@db:5432/vidmine
      PGPASSWORD: ${VIDMINE_OWNER_PASSWORD:?choose a password for the owner}
    depends_on:
      db: {condition: service_healthy}

  worker:
    <<: *vidmine
    # One core each: scale with `--scale worker=N`.
    command: [vidmine, worker, --workers=1]
    restart: unless-stopped
    environment: *worker-login
    volumes: [*media]
    depends_on:
      migrate: {condition: service_completed_successfully}

  explorer:
    <<: *vidmine
    command: [vidmine, serve, --host=0.0.0.0, --port=8000]
    restart: unless-stopped
    environment:
      <<: *worker-login
      VIDMINE_TOKEN: ${VIDMINE_TOKEN:?choose a token for the explorer}
    volumes: [*media]
    ports: ["127.0.0.1:8000:8000"]
    depends_on:
      migrate: {condition: service_completed_successfully}

volumes:
  database:
