apiVersion: v1
kind: Service
metadata: { name: nats }
spec:
  clusterIP: None
  # The servers must find each other before any of them is ready.
  publishNotReadyAddresses: true
  selector: { app.kubernetes.io/name: nats }
  ports:
    - { name: client, port: 4222 }
    - { name: cluster, port: 6222 }
---
# JetStream needs two of the three.
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata: { name: nats }
spec:
  maxUnavailable: 1
  selector: { matchLabels: { app.kubernetes.io/name: nats } }
---
apiVersion: apps/v1
kind: StatefulSet
metadata: { name: nats }
spec:
  serviceName: nats
  replicas: 3
  podManagementPolicy: Parallel
  selector: { matchLabels: { app.kubernetes.io/name: nats } }
  template:
    metadata: { labels: { app.kubernetes.io/name: nats } }
    spec:
      automountServiceAccountToken: false
      topologySpreadConstraints:
        - maxSkew: 1
          topologyKey: kubernetes.io/hostname
          whenUnsatisfiable: ScheduleAnyway
          labelSelector: { matchLabels: { app.kubernetes.io/name: nats } }
      securityContext: { runAsNonRoot: true, runAsUser: 1000, fsGroup: 1000, seccompProfile: { type: RuntimeDefault } }
      containers:
        - name: nats
          image: nats:2.10-alpine
          args:
            - --config=/etc/andon/nats-accounts.conf
            - --server_name=$(POD)
            - --jetstream
            - --store_dir=/data
            - --http_port=8222
            - --cluster_name=andon
            - --cluster=nats://route:$(ROUTE_PASSWORD)@0.0.0.0:6222
            - --routes=nats://route:$(ROUTE_PASSWORD)@nats-0.nats:6222,nats://route:$(ROUTE_PASSWORD)@nats-1.nats:6222,nats://route:$(ROUTE_PASSWORD)@nats-2.nats:6222
          securityContext: { allowPrivilegeEscalation: false, capabilities: { drop: [ALL] } }
          resources: { requests: { cpu: 100m, memory: 128Mi } }
          readinessProbe: { httpGet: { path: /healthz, port: 8222 } }
          volumeMounts:
            - { name: config, mountPath: /etc/andon }
            - { name: data, mountPath: /data }
          env:
            - name: POD
              valueFrom: { fieldRef: { fieldPath: metadata.name } }
            - name: ROUTE_PASSWORD
              valueFrom: { secretKeyRef: { name: andon, key: ANDON_NATS_ROUTE_PASSWORD } }
            - name: ANDON_NATS_ENGINE_PASSWORD
              valueFrom: { secretKeyRef: { name: andon, key: ANDON_NATS_ENGINE_PASSWORD } }
            - name: ANDON_NATS_API_PASSWORD
              valueFrom: { secretKeyRef: { name: andon, key: ANDON_NATS_API_PASSWORD } }
            - name: ANDON_NATS_INTAKE_PASSWORD
              valueFrom: { secretKeyRef: { name: andon, key: ANDON_NATS_INTAKE_PASSWORD } }
            - name: ANDON_NATS_SCORER_PASSWORD
              valueFrom: { secretKeyRef: { name: andon, key: ANDON_NATS_SCORER_PASSWORD } }
            - name: ANDON_NATS_SIGNER_PASSWORD
              valueFrom: { secretKeyRef: { name: andon, key: ANDON_NATS_SIGNER_PASSWORD } }
            - name: ANDON_NATS_TRIAGE_PASSWORD
              valueFrom: { secretKeyRef: { name: andon, key: ANDON_NATS_TRIAGE_PASSWORD } }
            - name: ANDON_NATS_PLANNER_PASSWORD
              valueFrom: { secretKeyRef: { name: andon, key: ANDON_NATS_PLANNER_PASSWORD } }
            - name: ANDON_NATS_CODER_PASSWORD
              valueFrom: { secretKeyRef: { name: andon, key: ANDON_NATS_CODER_PASSWORD } }
            - name: ANDON_NATS_VERIFIER_PASSWORD
              valueFrom: { secretKeyRef: { name: andon, key: ANDON_NATS_VERIFIER_PASSWORD } }
            - name: ANDON_NATS_REVIEWER_PASSWORD
              valueFrom: { secretKeyRef: { name: andon, key: ANDON_NATS_REVIEWER_PASSWORD } }
            - name: ANDON_NATS_GATE_PASSWORD
              valueFrom: { secretKeyRef: { name: andon, key: ANDON_NATS_GATE_PASSWORD } }
            - name: ANDON_NATS_DELIVERY_PASSWORD
              valueFrom: { secretKeyRef: { name: andon, key: ANDON_NATS_DELIVERY_PASSWORD } }
            - name: ANDON_NATS_WATCHER_PASSWORD
              valueFrom: { secretKeyRef: { name: andon, key: ANDON_NATS_WATCHER_PASSWORD } }
      volumes: [{ name: config, configMap: { name: nats } }]
  volumeClaimTemplates:
    - metadata: { name: data }
      spec: { accessModes: [ReadWriteOnce], resources: { requests: { storage: 2Gi } } }
