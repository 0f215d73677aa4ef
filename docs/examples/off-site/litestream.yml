# At "info" it logs a line every second.
logging:
  level: warn

# These two set how long the replica keeps a purged member.
snapshot:
  interval: 24h
  retention: 24h

dbs:
  - path: /var/lib/pacer/pacer.db
    # Litestream never checkpoints, since its SQLite may have the WAL-reset bug.
    checkpoint-interval: 0s
    min-checkpoint-page-count: 1000000000
    truncate-page-n: 1000000000
    replica:
      type: s3
      endpoint: https://s3.example.com
      region: us-east-1
      bucket: pacer-replica
      path: store
      access-key-id: KEY_ID
      secret-access-key: SECRET
