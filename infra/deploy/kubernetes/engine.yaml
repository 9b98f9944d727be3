apiVersion: apps/v1
kind: Deployment
metadata: { name: engine, labels: { andon/kind: plain } }
spec:
  replicas: 2
  selector: { matchLabels: { andon/service: engine } }
  template:
    metadata: { labels: { andon/service: engine } }
    spec:
      initContainers:
        - name: prepare
          image: andon
          args: [fleet, prepare]
          securityContext: { allowPrivilegeEscalation: false, capabilities: { drop: [ALL] } }
          env:
            - name: ANDON_DATABASE_URL
              valueFrom: { secretKeyRef: { name: andon, key: ANDON_DATABASE_URL } }
            - name: ANDON_STEP_DATABASE_URL
              valueFrom: { secretKeyRef: { name: andon, key: ANDON_STEP_DATABASE_URL } }
      containers:
        - name: andon
          args: [service, engine, --host=0.0.0.0]
          env:
            - name: ANDON_NATS_ENGINE_PASSWORD
              valueFrom: { secretKeyRef: { name: andon, key: ANDON_NATS_ENGINE_PASSWORD } }
            - name: ANDON_DATABASE_URL
              valueFrom: { secretKeyRef: { name: andon, key: ANDON_DATABASE_URL } }
            - { name: ANDON_STREAM_REPLICAS, value: '3' }
---
# KEDA reads each service's backlog here.
apiVersion: v1
kind: Service
metadata: { name: backlog }
spec:
  selector: { andon/service: engine }
  ports: [{ name: monitor, port: 9464 }]
