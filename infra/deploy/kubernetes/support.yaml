# Intake, the scorer and the signer. Each may have any number of replicas.
apiVersion: apps/v1
kind: Deployment
metadata: { name: intake, labels: { andon/kind: plain } }
spec:
  replicas: 2
  selector: { matchLabels: { andon/service: intake } }
  template:
    metadata: { labels: { andon/service: intake } }
    spec:
      containers:
        - name: andon
          args: [service, intake, --host=0.0.0.0]
          env:
            - name: ANDON_NATS_INTAKE_PASSWORD
              valueFrom: { secretKeyRef: { name: andon, key: ANDON_NATS_INTAKE_PASSWORD } }
            - name: ANDON_DATABASE_URL
              valueFrom: { secretKeyRef: { name: andon, key: ANDON_DATABASE_URL } }
            - name: GITHUB_TOKEN
              valueFrom: { secretKeyRef: { name: andon, key: GITHUB_TOKEN, optional: true } }
            - name: GITEA_TOKEN
              valueFrom: { secretKeyRef: { name: andon, key: GITEA_TOKEN, optional: true } }
            - name: GITHUB_APP_ID
              valueFrom: { secretKeyRef: { name: andon, key: GITHUB_APP_ID, optional: true } }
            - name: GITHUB_APP_PRIVATE_KEY
              valueFrom: { secretKeyRef: { name: andon, key: GITHUB_APP_PRIVATE_KEY, optional: true } }
            - name: SLACK_BOT_TOKEN
              valueFrom: { secretKeyRef: { name: andon, key: SLACK_BOT_TOKEN, optional: true } }
---
apiVersion: apps/v1
kind: Deployment
metadata: { name: scorer, labels: { andon/kind: sandboxed } }
spec:
  replicas: 1
  selector: { matchLabels: { andon/service: scorer } }
  template:
    metadata: { labels: { andon/service: scorer } }
    spec:
      containers:
        - name: andon
          args: [service, scorer, --host=0.0.0.0]
          env:
            - name: ANDON_NATS_SCORER_PASSWORD
              valueFrom: { secretKeyRef: { name: andon, key: ANDON_NATS_SCORER_PASSWORD } }
            - name: ANDON_DATABASE_URL
              valueFrom: { secretKeyRef: { name: andon, key: ANDON_DATABASE_URL } }
            - name: ANTHROPIC_API_KEY
              valueFrom: { secretKeyRef: { name: andon, key: ANTHROPIC_API_KEY, optional: true } }
---
apiVersion: apps/v1
kind: Deployment
metadata: { name: signer, labels: { andon/kind: plain } }
spec:
  replicas: 2
  selector: { matchLabels: { andon/service: signer } }
  template:
    metadata: { labels: { andon/service: signer } }
    spec:
      containers:
        - name: andon
          args: [service, signer, --host=0.0.0.0]
          env:
            - name: ANDON_NATS_SIGNER_PASSWORD
              valueFrom: { secretKeyRef: { name: andon, key: ANDON_NATS_SIGNER_PASSWORD } }
            - name: ANDON_DATABASE_URL
              valueFrom: { secretKeyRef: { name: andon, key: ANDON_DATABASE_URL } }
            - name: ANDON_AUDIT_KEY
              valueFrom: { secretKeyRef: { name: andon, key: ANDON_AUDIT_KEY } }
