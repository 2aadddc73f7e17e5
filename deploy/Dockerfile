# The three images. Build from the repository's root:
#   docker build --file deploy/Dockerfile --target solver --tag floodq-solver .

FROM rust:1.95.0-slim-bookworm AS build
WORKDIR /src
COPY . .
# The caches keep the dependencies, downloaded and compiled, from one build to the next. Cargo judges freshness by
# time, and a copied file can be older than what is cached, hence the touch.
RUN --mount=type=cache,id=floodq-registry,target=/usr/local/cargo/registry,sharing=locked \
    --mount=type=cache,id=floodq-target,target=/src/target,sharing=locked \
    find . -path ./target -prune -o -type f -exec touch {} + \
    && cargo build --release --locked \
    && mkdir bin \
    && cp target/release/floodq target/release/floodq-solver target/release/floodq-scraper bin/ \
    && strip bin/*

FROM debian:12.11-slim AS base
# busybox is for health checks, and the certificates are for amqps and https.
RUN apt-get update \
    && apt-get install --yes --no-install-recommends busybox ca-certificates \
    && rm -rf /var/lib/apt/lists/* \
    && useradd --uid 10001 --user-group --create-home --home-dir /var/lib/floodq floodq
WORKDIR /var/lib/floodq

FROM base AS scraper
RUN apt-get update \
    && apt-get install --yes --no-install-recommends chromium fonts-liberation tzdata \
    && rm -rf /var/lib/apt/lists/*
COPY --from=build /src/bin/floodq-scraper /usr/local/bin/
USER 10001:10001
ENTRYPOINT ["floodq-scraper"]

FROM base AS cli
COPY --from=build /src/bin/floodq /usr/local/bin/
USER 10001:10001
ENTRYPOINT ["floodq"]

FROM base AS solver
COPY --from=build /src/bin/floodq-solver /usr/local/bin/
USER 10001:10001
ENTRYPOINT ["floodq-solver"]
