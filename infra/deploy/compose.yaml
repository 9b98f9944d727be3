# See docs/operations/deploying.md. Each service gets only its own credentials, from the file .env beside this one.
name: andon

x-andon: &andon
  image: andon
  pull_policy: never
  restart: unless-stopped
  cap_drop: [ALL]
  security_opt: [no-new-privileges:true]
  volumes: [./config.yaml:/var/lib/andon/config.yaml:ro]
  # Docker kills what has not ended by then, so it is longer than ANDON_DRAIN_SECONDS.
  stop_grace_period: 630s
  depends_on:
    prepare: { condition: service_completed_successfully }
    nats: { condition: service_healthy }

# Docker's default profiles forbid user namespaces, and its masked /proc forbids mounting a new one.
x-sandboxed: &sandboxed
  <<: *andon
  image: ${ANDON_TOOLCHAIN_IMAGE:-andon}
  security_opt: [no-new-privileges:true, seccomp=unconfined, apparmor=unconfined, systempaths=unconfined]

x-proxy: &proxy
  HTTPS_PROXY:
  HTTP_PROXY:
  NO_PROXY:

x-owner: &owner
  <<: *proxy
  ANDON_DATABASE_URL: postgres://andon:${ANDON_DATABASE_PASSWORD:?Write .env with `andon fleet secrets`}@postgres/andon
  ANDON_NATS_URL: nats://nats:4222
  OTEL_EXPORTER_OTLP_ENDPOINT:

x-step: &step
  <<: *proxy
  ANDON_DATABASE_URL: &step-database postgres://andon_steps:${ANDON_STEP_DATABASE_PASSWORD:?}@postgres/andon
  ANDON_NATS_URL: nats://nats:4222
  ANDON_DRAIN_SECONDS: 600
  ANDON_CONCURRENCY:
  OTEL_EXPORTER_OTLP_ENDPOINT:

x-model: &model
  ANTHROPIC_API_KEY:
  ANTHROPIC_BASE_URL:

x-forge: &forge
  GITHUB_TOKEN:
  GITHUB_APP_ID:
  GITHUB_APP_PRIVATE_KEY:
  GITEA_TOKEN:
  SLACK_BOT_TOKEN:

services:
  postgres:
    image: postgres:17
    restart: unless-stopped
    command: [postgres, --max_connections=300]
    environment:
      POSTGRES_USER: andon
      POSTGRES_PASSWORD: ${ANDON_DATABASE_PASSWORD:?}
    volumes: [postgres:/var/lib/postgresql/data]
    healthcheck:
      # Over TCP, which the server that initialises the data does not listen on.
      test: [CMD, pg_isready, --host=127.0.0.1, --username=andon]
      interval: 2s
      retries: 60

  prepare:
    image: andon
    build: ../..
    pull_policy: never
    command: [fleet, prepare]
    healthcheck: { disable: true }
    environment:
      <<: *owner
      ANDON_STEP_DATABASE_URL: *step-database
    depends_on:
      postgres: { condition: service_healthy }

  nats-config:
    image: andon
    pull_policy: never
    entrypoint: [sh, -c, andon fleet nats-config > nats-accounts.conf]
    healthcheck: { disable: true }
    volumes: [nats-config:/var/lib/andon]

  nats:
    image: nats:2.10-alpine
    restart: unless-stopped
    command: [--config=/etc/andon/nats-accounts.conf, --jetstream, --store_dir=/data, --http_port=8222]
    environment:
      ANDON_NATS_ENGINE_PASSWORD: ${ANDON_NATS_ENGINE_PASSWORD:?}
      ANDON_NATS_API_PASSWORD: ${ANDON_NATS_API_PASSWORD:?}
      ANDON_NATS_INTAKE_PASSWORD: ${ANDON_NATS_INTAKE_PASSWORD:?See the upgrade step in CHANGELOG.md}
      ANDON_NATS_SCORER_PASSWORD: ${ANDON_NATS_SCORER_PASSWORD:?}
      ANDON_NATS_SIGNER_PASSWORD: ${ANDON_NATS_SIGNER_PASSWORD:?}
      ANDON_NATS_TRIAGE_PASSWORD: ${ANDON_NATS_TRIAGE_PASSWORD:?}
      ANDON_NATS_PLANNER_PASSWORD: ${ANDON_NATS_PLANNER_PASSWORD:?}
      ANDON_NATS_CODER_PASSWORD: ${ANDON_NATS_CODER_PASSWORD:?}
      ANDON_NATS_VERIFIER_PASSWORD: ${ANDON_NATS_VERIFIER_PASSWORD:?}
      ANDON_NATS_REVIEWER_PASSWORD: ${ANDON_NATS_REVIEWER_PASSWORD:?}
      ANDON_NATS_GATE_PASSWORD: ${ANDON_NATS_GATE_PASSWORD:?}
      ANDON_NATS_DELIVERY_PASSWORD: ${ANDON_NATS_DELIVERY_PASSWORD:?}
      ANDON_NATS_WATCHER_PASSWORD: ${ANDON_NATS_WATCHER_PASSWORD:?}
    # For watchers.
    ports: ['127.0.0.1:4222:4222']
    volumes: [nats:/data, nats-config:/etc/andon:ro]
    healthcheck:
      test: [CMD, wget, -q, -O, /dev/null, http://127.0.0.1:8222/healthz]
      interval: 2s
      retries: 60
    depends_on:
      nats-config: { condition: service_completed_successfully }

  engine:
    <<: *andon
    command: [service, engine, --host=0.0.0.0]
    environment:
      <<: *owner
      ANDON_NATS_ENGINE_PASSWORD:

  api:
    <<: *andon
    command: [service, api, --host=0.0.0.0, --port=8080]
    ports: ['127.0.0.1:8080:8080']
    environment:
      <<: *owner
      ANDON_NATS_API_PASSWORD:
      ANDON_TOKEN: ${ANDON_TOKEN:?}
      ANDON_CREDENTIALS_KEY: ${ANDON_CREDENTIALS_KEY:?}
      ANDON_OIDC_CLIENT_SECRET:
      GITHUB_WEBHOOK_SECRET:
      GITEA_WEBHOOK_SECRET:
      SLACK_SIGNING_SECRET:

  intake:
    <<: *andon
    command: [service, intake, --host=0.0.0.0]
    environment:
      <<: [*owner, *forge]
      ANDON_NATS_INTAKE_PASSWORD:

  scorer:
    <<: *sandboxed
    command: [service, scorer, --host=0.0.0.0]
    environment:
      <<: [*owner, *model]
      ANDON_NATS_SCORER_PASSWORD:

  signer:
    <<: *andon
    command: [service, signer, --host=0.0.0.0]
    environment:
      <<: *owner
      ANDON_NATS_SIGNER_PASSWORD:
      ANDON_AUDIT_KEY: ${ANDON_AUDIT_KEY:?}

  triage:
    <<: *sandboxed
    command: [service, triage, --host=0.0.0.0]
    environment:
      <<: [*step, *model]
      ANDON_NATS_TRIAGE_PASSWORD:

  planner:
    <<: *sandboxed
    command: [service, planner, --host=0.0.0.0]
    environment:
      <<: [*step, *model]
      ANDON_NATS_PLANNER_PASSWORD:

  coder:
    <<: *sandboxed
    command: [service, coder, --host=0.0.0.0]
    environment:
      <<: [*step, *model]
      ANDON_NATS_CODER_PASSWORD:

  verifier:
    <<: *sandboxed
    command: [service, verifier, --host=0.0.0.0]
    environment:
      <<: *step
      ANDON_NATS_VERIFIER_PASSWORD:

  reviewer:
    <<: *sandboxed
    command: [service, reviewer, --host=0.0.0.0]
    environment:
      <<: [*step, *model]
      ANDON_NATS_REVIEWER_PASSWORD:

  gate:
    <<: *sandboxed
    command: [service, gate, --host=0.0.0.0]
    environment:
      <<: [*step, *model]
      ANDON_NATS_GATE_PASSWORD:

  delivery:
    <<: *andon
    command: [service, delivery, --host=0.0.0.0]
    environment:
      <<: [*step, *forge]
      ANDON_NATS_DELIVERY_PASSWORD:

  prometheus:
    profiles: [monitoring]
    image: prom/prometheus:v3.5.0
    restart: unless-stopped
    ports: ['127.0.0.1:9090:9090']
    volumes: [./monitoring:/etc/prometheus:ro]

volumes:
  postgres:
  nats:
  nats-config:
