# From the repository's root: docker build -f docker/Dockerfile -t skillhive .
# The current LTS release. CI reads the number here, and starts the build on it.
FROM node:24-bookworm-slim AS base
WORKDIR /app

FROM base AS dependencies
COPY package.json package-lock.json ./
# Type declarations and source maps are never loaded, and weigh a third of the whole.
RUN npm ci --omit=dev --ignore-scripts --no-audit --no-fund \
  && find node_modules -type f \( -name '*.map' -o -name '*.d.ts' -o -name '*.d.[cm]ts' \) -delete

FROM base AS build
COPY package.json package-lock.json ./
RUN npm ci --ignore-scripts --no-audit --no-fund
COPY . .
RUN node scripts/build.js
# The embedding model's native runtime, without its binaries for other systems.
RUN find node_modules/onnxruntime-node/bin -type f ! -path "*/linux/$(node -p process.arch)/*" -delete

FROM base
ENV NODE_ENV=production SKILLHIVE_HOST=0.0.0.0 SKILLHIVE_DATA_DIR=/data
# The application belongs to root, so that the server cannot change it.
COPY --from=dependencies /app/node_modules node_modules
COPY --from=build /app/node_modules/onnxruntime-node node_modules/onnxruntime-node
COPY package.json LICENSE docker/healthcheck.js ./
COPY migrations migrations
COPY builtins builtins
COPY examples examples
COPY --from=build /app/dist dist
RUN ln -s /app/dist/apps/cli/src/main.js /usr/local/bin/skillhive \
  && install -d -o 1000 -g 1000 -m 700 /data

# By number, which Kubernetes needs for runAsNonRoot. It is the base image's user "node".
USER 1000:1000
VOLUME /data
EXPOSE 7700
HEALTHCHECK --interval=10s --timeout=5s --start-period=60s CMD ["node", "/app/healthcheck.js"]
# No shell and no npm stand between Docker and the server, so SIGTERM reaches it.
ENTRYPOINT ["skillhive"]
CMD ["serve"]
