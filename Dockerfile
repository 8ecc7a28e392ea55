# A Debian with Node 24, npm and Node's headers.
ARG BASE=node:24-bookworm-slim

# The bundle is the same for every processor, so it is made on the builder's own.
FROM --platform=$BUILDPLATFORM ${BASE} AS bundle
WORKDIR /source
COPY package.json package-lock.json .npmrc ./
RUN npm ci --include=dev --ignore-scripts --no-audit --no-fund
COPY . .
# --lite puts the console on Preact.
ARG BUILD_FLAGS=
RUN node scripts/build.js ${BUILD_FLAGS}

# The native modules, for the target's processor. The compiler is for when none can be downloaded.
FROM ${BASE} AS modules
RUN apt-get update && apt-get install -y --no-install-recommends g++ make python3
WORKDIR /source
COPY package.json package-lock.json .npmrc ./
RUN npm ci --omit=dev --ignore-scripts --no-audit --no-fund \
 && JOBS=max npm_config_nodedir="$(node -p 'path.resolve(process.execPath, "../..")')" \
    npm rebuild better-sqlite3 \
 && cd node_modules/better-sqlite3 \
 && find build -type f ! -path build/Release/better_sqlite3.node -delete \
 && rm -r deps src \
 && node -e "require('./')(':memory:'); require('serialport')"

FROM ${BASE}
RUN apt-get update && apt-get install -y --no-install-recommends ffmpeg tini \
 && rm -r /var/lib/apt/lists/* \
 && groupadd --gid 10001 sitewarden \
 && useradd --uid 10001 --gid 10001 --groups dialout --home-dir /data --shell /usr/sbin/nologin sitewarden \
 && install -d -o sitewarden -g sitewarden -m 700 /data /backups \
 && ln -s /opt/sitewarden/dist/cli.js /usr/local/bin/sitewarden
COPY --from=modules /source/node_modules /opt/sitewarden/node_modules
COPY --from=bundle /source/dist /opt/sitewarden/dist
COPY --from=bundle /source/package.json /source/deploy/health-check.js /opt/sitewarden/

ENV SITEWARDEN_DATA=/data \
    SITEWARDEN_HOST=0.0.0.0 \
    SITEWARDEN_HTTPS_PORT=8443 \
    SITEWARDEN_MQTTS_PORT=8883
# By number, which an orchestrator can tell from root.
USER 10001
WORKDIR /data
VOLUME /data
EXPOSE 8080 8443 1883 8883
# The first start after an upgrade backs up and migrates before it answers.
HEALTHCHECK --interval=30s --timeout=10s --start-period=10m CMD ["node", "/opt/sitewarden/health-check.js"]
STOPSIGNAL SIGTERM
# As process 1, Node would not hear a signal that comes before its handlers are set.
ENTRYPOINT ["tini", "--", "sitewarden"]
CMD ["serve"]
