# Stands in for prom/prometheus, with its user, paths and entry point.
ARG DEBIAN=scratch
FROM $DEBIAN
COPY prometheus promtool /usr/bin/
RUN install -d -o nobody -g nogroup /prometheus /etc/prometheus
USER nobody
VOLUME /prometheus
WORKDIR /prometheus
EXPOSE 9090
ENTRYPOINT ["/bin/prometheus"]
