# Stands in for debian:12-slim.
ARG DEBIAN=scratch
FROM $DEBIAN
CMD ["bash"]
