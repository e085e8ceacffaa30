# One server and its Postgres. docs/operations.md says how to make secrets/, and what to put in front.
name: flowledger

x-flowledger: &flowledger
  build: .
  init: true
  read_only: true
  tmpfs: [/tmp]
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]

services:
  postgres:
    image: postgres:17
    restart: unless-stopped
    shm_size: 256mb
    environment:
      POSTGRES_PASSWORD_FILE: /run/secrets/postgres_password
      POSTGRES_INITDB_ARGS: --data-checksums
    secrets: [postgres_password, owner_password, server_password]
    configs:
      - source: roles
        target: /docker-entrypoint-initdb.d/roles.sql
    volumes: ["postgres:/var/lib/postgresql/data"]
    healthcheck:
      # Over TCP, because the server that runs roles.sql listens only on a socket.
      test: [CMD, pg_isready, --host=127.0.0.1, --username=postgres]
      interval: 2s
      start_period: 60s

  # Only this step gets the owner's password, and it gets no key.
  migrate:
    <<: *flowledger
    command: [migrate, --grant, flowledger_server]
    environment:
      DATABASE_URL: postgres://flowledger_owner@postgres/flowledger
      DATABASE_PASSWORD_FILE: /run/secrets/owner_password
    secrets: [owner_password]
    healthcheck: { disable: true }
    depends_on:
      postgres: { condition: service_healthy }

  server:
    <<: *flowledger
    restart: unless-stopped
    stop_grace_period: 30s
    environment:
      DATABASE_URL: postgres://flowledger_server@postgres/flowledger
      DATABASE_PASSWORD_FILE: /run/secrets/server_password
      FLOWLEDGER_KEYS_DIR: /run/secrets
      FLOWLEDGER_PUBLIC_URL: ${FLOWLEDGER_PUBLIC_URL:-http://localhost:4400}
      FLOWLEDGER_TRUSTED_PROXIES: ${FLOWLEDGER_TRUSTED_PROXIES:-}
    secrets: [server_password, origin, secret, log-1.pem]
    # It holds the newest checkpoint, by which a stale or empty database is refused.
    volumes: ["data:/data"]
    ports: ["127.0.0.1:4400:4400"]
    depends_on:
      migrate: { condition: service_completed_successfully }

configs:
  roles:
    content: |
      create role flowledger_owner login;
      create role flowledger_server login;
      create database flowledger owner flowledger_owner encoding 'UTF8' template template0;
      revoke all on database flowledger from public;
      grant connect on database flowledger to flowledger_server;
      \set password `cat /run/secrets/owner_password`
      alter role flowledger_owner password :'password';
      \set password `cat /run/secrets/server_password`
      alter role flowledger_server password :'password';

secrets:
  postgres_password: { file: secrets/postgres_password }
  owner_password: { file: secrets/owner_password }
  server_password: { file: secrets/server_password }
  origin: { file: secrets/keys/origin }
  secret: { file: secrets/keys/secret }
  log-1.pem: { file: secrets/keys/log-1.pem }

volumes:
  postgres:
  data:
