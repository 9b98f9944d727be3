# See docs/operations/deploying.md, which also says how to write .env and nats-accounts.conf.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: andon
resources: [namespace.yaml, nats.yaml, engine.yaml, api.yaml, support.yaml, steps.yaml, scaling.yaml]
images:
  - { name: andon, newName: registry.example.com/andon, newTag: 0.1.0 }
patches:
  - { path: every-service.patch.yaml, target: { kind: Deployment } }
  - { path: sandbox.patch.yaml, target: { kind: Deployment, labelSelector: andon/kind=sandboxed } }
secretGenerator:
  - { name: andon, envs: [.env] }
configMapGenerator:
  - { name: andon, files: [config.yaml] }
  - { name: nats, files: [nats-accounts.conf] }
