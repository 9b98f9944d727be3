# What is particular to each step service. The patches add the rest, and KEDA sets the replicas.
apiVersion: apps/v1
kind: Deployment
metadata: { name: triage, labels: { andon/kind: sandboxed } }
spec:
  selector: { matchLabels: { andon/service: triage } }
  template:
    metadata: { labels: { andon/service: triage } }
    spec:
      containers:
        - name: andon
          args: [service, triage, --host=0.0.0.0]
          env:
            - name: ANDON_NATS_TRIAGE_PASSWORD
              valueFrom: { secretKeyRef: { name: andon, key: ANDON_NATS_TRIAGE_PASSWORD } }
            - name: ANDON_DATABASE_URL
              valueFrom: { secretKeyRef: { name: andon, key: ANDON_STEP_DATABASE_URL } }
            - name: ANTHROPIC_API_KEY
              valueFrom: { secretKeyRef: { name: andon, key: ANTHROPIC_API_KEY, optional: true } }
---
apiVersion: apps/v1
kind: Deployment
metadata: { name: planner, labels: { andon/kind: sandboxed } }
spec:
  selector: { matchLabels: { andon/service: planner } }
  template:
    metadata: { labels: { andon/service: planner } }
    spec:
      containers:
        - name: andon
          args: [service, planner, --host=0.0.0.0]
          env:
            - name: ANDON_NATS_PLANNER_PASSWORD
              valueFrom: { secretKeyRef: { name: andon, key: ANDON_NATS_PLANNER_PASSWORD } }
            - name: ANDON_DATABASE_URL
              valueFrom: { secretKeyRef: { name: andon, key: ANDON_STEP_DATABASE_URL } }
            - name: ANTHROPIC_API_KEY
              valueFrom: { secretKeyRef: { name: andon, key: ANTHROPIC_API_KEY, optional: true } }
---
apiVersion: apps/v1
kind: Deployment
metadata: { name: coder, labels: { andon/kind: sandboxed } }
spec:
  selector: { matchLabels: { andon/service: coder } }
  template:
    metadata: { labels: { andon/service: coder } }
    spec:
      containers:
        - name: andon
          args: [service, coder, --host=0.0.0.0]
          env:
            - name: ANDON_NATS_CODER_PASSWORD
              valueFrom: { secretKeyRef: { name: andon, key: ANDON_NATS_CODER_PASSWORD } }
            - name: ANDON_DATABASE_URL
              valueFrom: { secretKeyRef: { name: andon, key: ANDON_STEP_DATABASE_URL } }
            - name: ANTHROPIC_API_KEY
              valueFrom: { secretKeyRef: { name: andon, key: ANTHROPIC_API_KEY, optional: true } }
---
apiVersion: apps/v1
kind: Deployment
metadata: { name: verifier, labels: { andon/kind: sandboxed } }
spec:
  selector: { matchLabels: { andon/service: verifier } }
  template:
    metadata: { labels: { andon/service: verifier } }
    spec:
      containers:
        - name: andon
          args: [service, verifier, --host=0.0.0.0]
          env:
            - name: ANDON_NATS_VERIFIER_PASSWORD
              valueFrom: { secretKeyRef: { name: andon, key: ANDON_NATS_VERIFIER_PASSWORD } }
            - name: ANDON_DATABASE_URL
              valueFrom: { secretKeyRef: { name: andon, key: ANDON_STEP_DATABASE_URL } }
---
apiVersion: apps/v1
kind: Deployment
metadata: { name: reviewer, labels: { andon/kind: sandboxed } }
spec:
  selector: { matchLabels: { andon/service: reviewer } }
  template:
    metadata: { labels: { andon/service: reviewer } }
    spec:
      containers:
        - name: andon
          args: [service, reviewer, --host=0.0.0.0]
          env:
            - name: ANDON_NATS_REVIEWER_PASSWORD
              valueFrom: { secretKeyRef: { name: andon, key: ANDON_NATS_REVIEWER_PASSWORD } }
            - name: ANDON_DATABASE_URL
              valueFrom: { secretKeyRef: { name: andon, key: ANDON_STEP_DATABASE_URL } }
            - name: ANTHROPIC_API_KEY
              valueFrom: { secretKeyRef: { name: andon, key: ANTHROPIC_API_KEY, optional: true } }
---
apiVersion: apps/v1
kind: Deployment
metadata: { name: gate, labels: { andon/kind: sandboxed } }
spec:
  selector: { matchLabels: { andon/service: gate } }
  template:
    metadata: { labels: { andon/service: gate } }
    spec:
      containers:
        - name: andon
          args: [service, gate, --host=0.0.0.0]
          env:
            - name: ANDON_NATS_GATE_PASSWORD
              valueFrom: { secretKeyRef: { name: andon, key: ANDON_NATS_GATE_PASSWORD } }
            - name: ANDON_DATABASE_URL
              valueFrom: { secretKeyRef: { name: andon, key: ANDON_STEP_DATABASE_URL } }
            - name: ANTHROPIC_API_KEY
              valueFrom: { secretKeyRef: { name: andon, key: ANTHROPIC_API_KEY, optional: true } }
---
apiVersion: apps/v1
kind: Deployment
metadata: { name: delivery, labels: { andon/kind: plain } }
spec:
  selector: { matchLabels: { andon/service: delivery } }
  template:
    metadata: { labels: { andon/service: delivery } }
    spec:
      containers:
        - name: andon
          args: [service, delivery, --host=0.0.0.0]
          env:
            - name: ANDON_NATS_DELIVERY_PASSWORD
              valueFrom: { secretKeyRef: { name: andon, key: ANDON_NATS_DELIVERY_PASSWORD } }
            - name: ANDON_DATABASE_URL
              valueFrom: { secretKeyRef: { name: andon, key: ANDON_STEP_DATABASE_URL } }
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
