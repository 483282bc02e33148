# yaml-language-server: $schema=../schema/policy.json
#
# Pods with no owner that are still Pending a day after they were created.
#
# Risk: this deletes work that has not run, and nothing will create it again. It cannot tell a pod
# that is stuck from one that waits its turn in a batch scheduler's queue.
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
        where: >-
          has(object.status) && has(object.status.phase) && object.status.phase == "Pending"
          && !(has(object.spec) && has(object.spec.schedulingGates))
          && !(has(object.status.initContainerStatuses)
            && object.status.initContainerStatuses.exists(init, has(init.state.running)))
          && !(has(object.status.containerStatuses)
            && object.status.containerStatuses.exists(main, !has(main.state.waiting)))
      ttlAfterCreation: 1d
      # notice: 12h # uncomment in your copy to warn first; it then needs the permission to patch
      ignoreGuards: [Active]
