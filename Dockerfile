FROM node:22-bookworm-slim AS build
WORKDIR /source
COPY . .
# The image holds what the npm package holds, with the dependencies of the lock file. The test tools are optional peers
# of better-auth, so `--omit=dev` would keep them.
RUN npm ci \
  && mkdir /app \
  && npm pack --pack-destination /tmp \
  && tar -xzf /tmp/flowledger-*.tgz --strip-components=1 -C /app \
  && npm pkg delete devDependencies \
  && npm prune --legacy-peer-deps --ignore-scripts \
  && mv node_modules /app/

FROM node:22-bookworm-slim
ENV NODE_ENV=production
COPY --from=build /app /app
RUN chmod +x /app/cli/flowledger.js \
  && ln -s /app/cli/flowledger.js /usr/local/bin/flowledger \
  && install -d -o node -g node -m 700 /data
# The user `node`, by number so that Kubernetes can tell that it is not root.
USER 1000:1000
# So the default data folder is /data/.flowledger, for the server and for every command.
WORKDIR /data
VOLUME /data
EXPOSE 4400
HEALTHCHECK --interval=10s --timeout=10s --start-period=60s \
  CMD ["node", "-e", "fetch('http://127.0.0.1:4400/readyz').then((reply) => process.exit(reply.ok ? 0 : 1))"]
ENTRYPOINT ["flowledger"]
CMD ["serve", "--host", "0.0.0.0"]
