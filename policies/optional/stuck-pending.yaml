# yaml-language-server: $schema=../schema/policy.json
#
# Pods with no owner that are still Pending a day after they were created, or got a node.
#
# Risk: this deletes work that has not run, and nothing will create it again. It cannot tell a pod
# that is stuck from one that waits its turn in the queue of a batch scheduler that uses no gate.
#
# With the default set: Pending Spark drivers stay, because spark/recent-drivers preserves every
# driver that has not finished.
apiVersion: kube-gc/v1
kind: RetentionPolicy
metadata:
  name: stuck-pending
spec:
  collect:
    - name: bare-pods
      match:
        kinds: [Pod]
        ownerKinds: [] # a controller would only make another
        selector: "!dag_id" # Airflow's pods have no owner, but Airflow is waiting for them
        # A pod is also Pending while a scheduling gate holds it, while an init container works,
        # and while its main container runs beside a sidecar that cannot start.
        # Nothing records when a gate was lifted, so a pod that may have had one stays until it has a node:
        # it is Kueue's, or its spec has been changed.
        where: &stuck >-
          has(object.status) && has(object.status.phase) && object.status.phase == "Pending"
          && !(has(object.spec) && has(object.spec.schedulingGates))
          && !(has(object.status.initContainerStatuses)
            && object.status.initContainerStatuses.exists(init, has(init.state.running)))
          && !(has(object.status.containerStatuses)
            && object.status.containerStatuses.exists(main, !has(main.state.waiting)))
          && (object.?spec.?nodeName.hasValue()
            || !("kueue.x-k8s.io/managed" in object.metadata.labels || object.metadata.?generation.orValue(1) > 1))
      ttlAfter: &a-day {ttl: 1d, latestOf: [creation, "condition:PodScheduled"]}
      # notice: 12h # uncomment in your copy to warn first; it then needs the permission to patch
      ignoreGuards: [Active]
      spareBoundClaims: true

    # Airflow sets this label on a pod that it has given up on.
    - name: airflow-pods
      match: {kinds: [Pod], ownerKinds: [], selector: "dag_id, already_checked=True", where: *stuck}
      ttlAfter: *a-day
      ignoreGuards: [Active]
      spareBoundClaims: true
