# One replica for every four steps that wait or run, which is the default concurrency.
# Never none: a service that shows no sign of life sends its runs to a person.
apiVersion: keda.sh/v1alpha1
kind: ScaledObject
metadata: { name: triage }
spec:
  scaleTargetRef: { name: triage }
  minReplicaCount: 1
  maxReplicaCount: 10
  triggers:
    - type: metrics-api
      metadata: { url: 'http://backlog.andon.svc:9464/backlog', valueLocation: triage, targetValue: '4' }
---
apiVersion: keda.sh/v1alpha1
kind: ScaledObject
metadata: { name: planner }
spec:
  scaleTargetRef: { name: planner }
  minReplicaCount: 1
  maxReplicaCount: 10
  triggers:
    - type: metrics-api
      metadata: { url: 'http://backlog.andon.svc:9464/backlog', valueLocation: planner, targetValue: '4' }
---
apiVersion: keda.sh/v1alpha1
kind: ScaledObject
metadata: { name: coder }
spec:
  scaleTargetRef: { name: coder }
  minReplicaCount: 1
  maxReplicaCount: 10
  triggers:
    - type: metrics-api
      metadata: { url: 'http://backlog.andon.svc:9464/backlog', valueLocation: coder, targetValue: '4' }
---
apiVersion: keda.sh/v1alpha1
kind: ScaledObject
metadata: { name: verifier }
spec:
  scaleTargetRef: { name: verifier }
  minReplicaCount: 1
  maxReplicaCount: 10
  triggers:
    - type: metrics-api
      metadata: { url: 'http://backlog.andon.svc:9464/backlog', valueLocation: verifier, targetValue: '4' }
---
apiVersion: keda.sh/v1alpha1
kind: ScaledObject
metadata: { name: reviewer }
spec:
  scaleTargetRef: { name: reviewer }
  minReplicaCount: 1
  maxReplicaCount: 10
  triggers:
    - type: metrics-api
      metadata: { url: 'http://backlog.andon.svc:9464/backlog', valueLocation: reviewer, targetValue: '4' }
---
apiVersion: keda.sh/v1alpha1
kind: ScaledObject
metadata: { name: gate }
spec:
  scaleTargetRef: { name: gate }
  minReplicaCount: 1
  maxReplicaCount: 10
  triggers:
    - type: metrics-api
      metadata: { url: 'http://backlog.andon.svc:9464/backlog', valueLocation: gate, targetValue: '4' }
---
apiVersion: keda.sh/v1alpha1
kind: ScaledObject
metadata: { name: delivery }
spec:
  scaleTargetRef: { name: delivery }
  minReplicaCount: 1
  maxReplicaCount: 3
  triggers:
    - type: metrics-api
      metadata: { url: 'http://backlog.andon.svc:9464/backlog', valueLocation: delivery, targetValue: '4' }
