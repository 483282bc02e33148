# yaml-language-server: $schema=../schema/policy.json
#
# A Deployment's old ReplicaSets, apart from the three newest, 30 days after they were made.
# Kubernetes keeps ten, and each keeps the ConfigMaps and Secrets of its revision in use.
#
# Risk: `kubectl rollout undo --to-revision` cannot go back to a revision whose ReplicaSet is gone.
#
# With the default set: nothing changes. A ReplicaSet stays while it has a pod that has not finished.
apiVersion: kube-gc/v1
kind: RetentionPolicy
metadata:
  name: old-replicasets
spec:
  collect:
    - name: superseded
      match: &superseded
        kinds: [ReplicaSet]
        ownerKinds: [Deployment]
        # The current one of a Deployment that is scaled to zero has desired-replicas: "0". One with a
        # revision-history was rolled back to, so it is a later revision than its age says.
        where: >-
          object.spec.?replicas.orValue(1) == 0
          && object.?status.?replicas.orValue(0) == 0
          && object.metadata.annotations[?"deployment.kubernetes.io/desired-replicas"].orValue("") != "0"
          && !("deployment.kubernetes.io/revision-history" in object.metadata.annotations)
      ttlAfterCreation: 30d
      notice: 3d
      spareBoundClaims: true
  preserve:
    - name: newest
      match: *superseded
      last: {count: 3, per: [owner]}
      yieldsToOwner: true
