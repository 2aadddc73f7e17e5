# Stands in for rust:slim-bookworm: a toolchain, a C compiler and certificates. It has no rustup.
ARG DEBIAN=scratch
FROM $DEBIAN
RUN apt-get update && apt-get install --yes --no-install-recommends ca-certificates gcc libc6-dev
COPY toolchain /usr/local/toolchain
ENV CARGO_HOME=/usr/local/cargo PATH=/usr/local/cargo/bin:/usr/local/toolchain/bin:$PATH
# Builds on stand-ins have no network, so the crates of Cargo.lock come with it.
COPY crates /srv/crates
RUN mkdir $CARGO_HOME \
    && printf 'source.crates-io.replace-with = "local"\nsource.local.directory = "/srv/crates"\n' >$CARGO_HOME/config.toml
CMD ["bash"]
