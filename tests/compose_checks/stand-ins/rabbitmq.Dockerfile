# Stands in for rabbitmq:4-management, with its user, paths and variables.
ARG DEBIAN=scratch
FROM $DEBIAN
# conda's files name the folder that they were installed in, so they keep it.
ARG CONTEXT
COPY . $CONTEXT
RUN groupadd --gid 999 --system rabbitmq \
    && useradd --uid 999 --gid 999 --system --home-dir /var/lib/rabbitmq rabbitmq \
    && install -d -m 1777 -o rabbitmq -g rabbitmq /var/lib/rabbitmq /var/log/rabbitmq /etc/rabbitmq /etc/rabbitmq/conf.d \
    && sed -i 's/^SYS_PREFIX=.*/SYS_PREFIX=/' $CONTEXT/lib/rabbitmq/sbin/rabbitmq-defaults \
    && echo 'log.console = true' >/etc/rabbitmq/conf.d/10-defaults.conf \
    && echo '[rabbitmq_management,rabbitmq_prometheus].' >/etc/rabbitmq/enabled_plugins \
    && folder=$CONTEXT && while [ "$folder" != / ]; do chmod a+x "$folder" && folder=$(dirname "$folder"); done
ENV PATH=$CONTEXT/lib/rabbitmq/sbin:$CONTEXT/bin:$PATH HOME=/var/lib/rabbitmq LANG=C.UTF-8 RUNNING_UNDER_SYSTEMD=true
VOLUME /var/lib/rabbitmq
EXPOSE 4369 5672 15672 15692 25672
CMD ["rabbitmq-server"]
