apiVersion: v1
kind: Namespace
metadata:
  name: andon
  labels:
    # No container is privileged. The `baseline` level would refuse the profiles in sandbox.patch.yaml.
    pod-security.kubernetes.io/enforce: privileged
