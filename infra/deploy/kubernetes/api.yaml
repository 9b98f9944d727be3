apiVersion: apps/v1
kind: Deployment
metadata: { name: api, labels: { andon/kind: plain } }
spec:
  replicas: 2
  selector: { matchLabels: { andon/service: api } }
  template:
    metadata: { labels: { andon/service: api } }
    spec:
      containers:
        - name: andon
          args: [service, api, --host=0.0.0.0, --port=8080]
          # New requests come until every node has heard that the pod is leaving.
          lifecycle: { preStop: { sleep: { seconds: 5 } } }
          env:
            - name: ANDON_NATS_API_PASSWORD
              valueFrom: { secretKeyRef: { name: andon, key: ANDON_NATS_API_PASSWORD } }
            - name: ANDON_DATABASE_URL
              valueFrom: { secretKeyRef: { name: andon, key: ANDON_DATABASE_URL } }
            - name: ANDON_TOKEN
              valueFrom: { secretKeyRef: { name: andon, key: ANDON_TOKEN } }
            - name: ANDON_CREDENTIALS_KEY
              valueFrom: { secretKeyRef: { name: andon, key: ANDON_CREDENTIALS_KEY } }
            - name: SLACK_SIGNING_SECRET
              valueFrom: { secretKeyRef: { name: andon, key: SLACK_SIGNING_SECRET, optional: true } }
            - name: ANDON_OIDC_CLIENT_SECRET
              valueFrom: { secretKeyRef: { name: andon, key: ANDON_OIDC_CLIENT_SECRET, optional: true } }
            - name: GITHUB_WEBHOOK_SECRET
              valueFrom: { secretKeyRef: { name: andon, key: GITHUB_WEBHOOK_SECRET, optional: true } }
            - name: GITEA_WEBHOOK_SECRET
              valueFrom: { secretKeyRef: { name: andon, key: GITEA_WEBHOOK_SECRET, optional: true } }
---
apiVersion: v1
kind: Service
metadata: { name: api }
spec:
  selector: { andon/service: api }
  ports: [{ name: http, port: 8080 }]
