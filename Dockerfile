# One image for every service: `docker run andon service reviewer`. See docs/operations/deploying.md.
# Debian 13 has bubblewrap 0.11, which mounts workspaces as overlays where older releases copy them.
FROM node:22-trixie-slim AS build
WORKDIR /source
COPY . .
# Packing builds. The package holds the build and the runtime dependencies, and nothing else of the checkout.
RUN npm ci --omit=dev --ignore-scripts \
  && npm pack --pack-destination /tmp \
  && npm install --global --prefix /opt/andon /tmp/andon-*.tgz

FROM node:22-trixie-slim
RUN apt-get update \
  && apt-get install --yes --no-install-recommends \
    bubblewrap ca-certificates chromium fonts-liberation git openssh-client postgresql-client tini \
  && rm -rf /var/lib/apt/lists/* \
  && install -d -o node -g node -m 700 /var/lib/andon
COPY --from=build /opt/andon /opt/andon
ENV PATH=/opt/andon/bin:$PATH \
  ANDON_HOME=/var/lib/andon \
  ANDON_LOG_LEVEL=info \
  ANDON_MONITOR_PORT=9464
# An overlay cannot keep its upper folder on the container's own overlay.
VOLUME /var/lib/andon
WORKDIR /var/lib/andon
USER 1000:1000
EXPOSE 8080 9464
HEALTHCHECK --interval=15s --timeout=10s --start-period=60s \
  CMD ["node", "-e", "fetch(`http://127.0.0.1:${process.env.ANDON_MONITOR_PORT}/readyz`).then(({ ok }) => process.exit(ok ? 0 : 1))"]
ENTRYPOINT ["tini", "--", "andon"]
CMD ["--help"]
