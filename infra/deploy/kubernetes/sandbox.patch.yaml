# What bubblewrap needs, without a privileged container or any capability.
apiVersion: apps/v1
kind: Deployment
metadata: { name: any }
spec:
  template:
    spec:
      # The pod gets a user namespace of its own, which `procMount` requires.
      hostUsers: false
      containers:
        - name: andon
          securityContext:
            # The kernel mounts a new /proc only where the old one has nothing mounted over it.
            procMount: Unmasked
            # The runtimes' default profiles forbid new namespaces and mounts.
            seccompProfile: { type: Unconfined }
            appArmorProfile: { type: Unconfined }
          resources: { requests: { cpu: '1', memory: 2Gi } }
