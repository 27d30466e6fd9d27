# Postgres and Redis on loopback, for running Skillhive as production does. See docs/operations.md.
name: skillhive
services:
  postgres:
    image: postgres:15-alpine
    environment:
      POSTGRES_USER: skillhive
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?Set POSTGRES_PASSWORD to a password of your choice}
    ports: ['127.0.0.1:5432:5432']
    volumes: ['postgres:/var/lib/postgresql/data']
    healthcheck:
      test: ['CMD', 'pg_isready', '-U', 'skillhive']
      interval: 5s
  redis:
    image: redis:7-alpine
    # It holds only wake-ups, so it needs no disk.
    command: ['redis-server', '--save', '', '--maxmemory-policy', 'noeviction']
    ports: ['127.0.0.1:6379:6379']
    healthcheck:
      test: ['CMD', 'redis-cli', 'ping']
      interval: 5s
volumes:
  postgres:
