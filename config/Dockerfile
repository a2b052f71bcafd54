# From the top of the clone: docker build -f config/Dockerfile -t yokohama .
# BASE is any Debian or Ubuntu whose python3 is 3.11 or newer.
ARG BASE=docker.io/library/debian:bookworm-slim

FROM ${BASE} AS build
RUN apt-get update && apt-get install -y --no-install-recommends \
    ca-certificates gcc libc6-dev python3-dev python3-venv
COPY . /source
RUN python3 -m venv /opt/yokohama \
    && /opt/yokohama/bin/pip install --no-cache-dir "/source[server]" \
    && /opt/yokohama/bin/python -c "import yokohama; assert yokohama.COMPILED"

FROM ${BASE}
RUN apt-get update && apt-get install -y --no-install-recommends ca-certificates python3 tini \
    && rm -rf /var/lib/apt/lists/* \
    && useradd --uid 10001 --create-home --home-dir /data yokohama \
    && install -d -o yokohama -g yokohama /data/runs && chmod 755 /data
COPY --from=build /opt/yokohama /opt/yokohama
ENV PATH=/opt/yokohama/bin:/usr/local/bin:/usr/bin:/bin LANG=C.UTF-8
# For the links that a server prints. The container's own name means nothing outside it.
ENV YOKOHAMA_LINK_HOST=127.0.0.1
USER 10001
WORKDIR /data
VOLUME /data/runs
EXPOSE 8000
HEALTHCHECK --interval=15s --timeout=5s --start-period=30s \
    CMD ["python", "-c", "import http.client as h; c = h.HTTPConnection('127.0.0.1', 8000); c.request('GET', '/health'); exit(c.getresponse().status != 200)"]
# tini passes on SIGTERM, and reaps what an isolated bot leaves behind.
ENTRYPOINT ["tini", "-s", "--", "yokohama"]
# Every address of the container. Which of the host's can reach it is up to docker run -p.
CMD ["serve", "--host", "0.0.0.0", "--out", "runs/rooms.sqlite"]
