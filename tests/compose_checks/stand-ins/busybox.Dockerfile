# Stands in for busybox, which has each of its commands on PATH.
ARG DEBIAN=scratch
FROM $DEBIAN
RUN apt-get update && apt-get install --yes --no-install-recommends busybox && busybox --install -s /usr/local/bin
CMD ["sh"]
