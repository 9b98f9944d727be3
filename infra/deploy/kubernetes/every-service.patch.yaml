apiVersion: apps/v1
kind: Deployment
metadata: { name: any }
spec:
  template:
    metadata:
      annotations: { prometheus.io/scrape: 'true', prometheus.io/port: '9464' }
    spec:
      automountServiceAccountToken: false
      enableServiceLinks: false
      # Longer than ANDON_DRAIN_SECONDS, so that steps that are left can be handed back.
      terminationGracePeriodSeconds: 630
      securityContext:
        runAsNonRoot: true
        runAsUser: 1000
        runAsGroup: 1000
        fsGroup: 1000
        seccompProfile: { type: RuntimeDefault }
      containers:
        - name: andon
          image: andon
          env:
            - { name: ANDON_NATS_URL, value: 'nats://nats-0.nats:4222,nats-1.nats:4222,nats-2.nats:4222' }
            - { name: ANDON_DRAIN_SECONDS, value: '600' }
            - name: OTEL_EXPORTER_OTLP_ENDPOINT
              valueFrom: { secretKeyRef: { name: andon, key: OTEL_EXPORTER_OTLP_ENDPOINT, optional: true } }
          ports: [{ name: monitor, containerPort: 9464 }]
          startupProbe: { httpGet: { path: /healthz, port: monitor }, periodSeconds: 2, failureThreshold: 300 }
          livenessProbe: { httpGet: { path: /healthz, port: monitor }, timeoutSeconds: 5, failureThreshold: 6 }
          readinessProbe: { httpGet: { path: /readyz, port: monitor }, timeoutSeconds: 5 }
          securityContext: { allowPrivilegeEscalation: false, capabilities: { drop: [ALL] } }
          resources: { requests: { cpu: 100m, memory: 256Mi } }
          volumeMounts:
            - { name: home, mountPath: /var/lib/andon }
            - { name: config, mountPath: /var/lib/andon/config.yaml, subPath: config.yaml }
      volumes:
        - { name: home, emptyDir: {} }
        - { name: config, configMap: { name: andon } }
