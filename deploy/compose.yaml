# docs/installing.md explains this file.
name: sitewarden

services:
  sitewarden:
    image: sitewarden:${SITEWARDEN_VERSION:-latest}
    pull_policy: never
    # The self-signed certificate is made for this name, at the first start.
    hostname: ${SITEWARDEN_HOSTNAME:-sitewarden}
    restart: unless-stopped
    stop_grace_period: 30s
    environment:
      SITEWARDEN_TRAP_PORT: "162"
      SITEWARDEN_BACKUP_COPY: /backups
    # Each is the same inside and out, because the appliance names its ports to browsers and devices.
    ports:
      - "8443:8443" # console and API
      - "8080:8080" # redirects to 8443
      - "8883:8883" # locks, over TLS
      - "1883:1883" # locks that have no TLS
      - "162:162/udp" # SNMP traps
    sysctls:
      # Lets a user who is not root listen on 162, in this container alone.
      net.ipv4.ip_unprivileged_port_start: 162
    # The RS485 adapter. Remove these two settings on a box that has none.
    devices:
      - ${SITEWARDEN_RS485:-/dev/ttyUSB0}:/dev/ttyUSB0
    group_add:
      # The number of the host's group that owns the adapter: stat -c %g /dev/ttyUSB0
      - "${SITEWARDEN_RS485_GROUP:-20}"
    volumes:
      - data:/data
      # A USB disk or a network share, which user 10001 can write.
      - type: bind
        source: ${SITEWARDEN_BACKUP_FOLDER:-/mnt/backups}
        target: /backups
        bind:
          # So that a missing disk does not keep the appliance from starting.
          create_host_path: true
    read_only: true
    tmpfs:
      - /tmp
    cap_drop:
      - ALL
    security_opt:
      - no-new-privileges:true
    logging:
      driver: json-file
      options:
        max-size: 10m
        max-file: "5"

volumes:
  data:
